// The views: what they draw, that they draw it a little at a time, and that they disturb nothing.
#include <m_pd.h>

#include <g_canvas.h>

#include <algorithm>

#include "core/formats/file.h"
#include "core/formats/patches/canvas.h"
#include "tests/support/pd_checks.h"

using namespace glia;
using namespace glia::test;

namespace {

constexpr float blue = 147, orange = 840, pale = 777, green = 163;

int scalarsIn(const t_glist* canvas) {
  int count = 0;
  for (const t_gobj* item = canvas->gl_list; item; item = item->g_next) {
    count += item->g_pd == canvas_class ? scalarsIn(reinterpret_cast<const t_glist*>(item))
                                        : item->g_pd == scalar_class;
  }
  return count;
}

// A view in a patch, and what it sends to its screen.
struct Watched {
  Watched(Patch& patch, const std::string& text)
      : box(patch.add(text)),
        canvas(lastAbstractionIn(patch)),
        screen(canvas_realizedollar(canvas, gensym("$0-screen"))->s_name) {
    canvas_loadbang(canvas);
  }

  static t_glist* lastAbstractionIn(const Patch& patch) {
    t_gobj* last = nullptr;
    for (t_gobj* item = static_cast<t_glist*>(patch.canvas())->gl_list; item; item = item->g_next) {
      if (item->g_pd == canvas_class) last = item;
    }
    return reinterpret_cast<t_glist*>(last);
  }

  // The shapes of one whole frame of a view that is at rest.
  void redraw() {
    advance(600);
    screen.heard.clear();
    sendTo(canvas_realizedollar(canvas, gensym("$0-screen"))->s_name, "redraw");
    advance(600);
  }

  int count(std::string_view shape, size_t index, float value) const {
    return static_cast<int>(
        std::count_if(screen.heard.begin(), screen.heard.end(), [&](const Heard& heard) {
          return heard.tag == shape && heard.numbers.at(index) == value;
        }));
  }

  float colourAt(float x, float y) const {
    for (const auto& [time, tag, at, text] : screen.heard) {
      if (tag == "box" && at[0] <= x && x <= at[2] && at[1] <= y && y <= at[3]) return at[4];
    }
    return -1;
  }

  TestBox& box;
  t_glist* canvas;
  Listener screen;
};

struct Stage {
  Stage() {
    patch.add("declare -path " + escaped((buildFolder() / "glia").string()));
    patch.reopen();
  }
  ~Stage() { expectNoErrors(); }
  Patch patch;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(views, Stage)

BOOST_AUTO_TEST_CASE(a_field_shows_the_answers_and_takes_examples) {
  auto& net = patch.add("glia.perceptron -name net -weights 1 0 -threshold 0 2 1");
  Watched field(patch, "glia.field net 200 200");
  field.redraw();
  BOOST_TEST(field.colourAt(90, 50) == 864);
  BOOST_TEST(field.colourAt(110, 50) == 568);
  BOOST_TEST(net.results.heard.size() + net.status.heard.size() == 0U);

  field.box.send("click 150 50, click 10 190, click 50 100");
  BOOST_TEST(field.box.results.has("0.5 0.5 1"));
  BOOST_TEST(field.box.results.has("-0.5 0 0"));
  net.send("info");
  BOOST_TEST(net.status.has("rows 2"));
}

BOOST_AUTO_TEST_CASE(a_field_keeps_still_under_clicks_and_draws_words_as_classes) {
  auto& data = patch.add("glia.data -name points");
  auto& net = patch.add("glia.mlp -name net -epochs 200");
  Watched field(patch, "glia.field net 200 200 points");
  data.send("add 0 0 low, add 100 0 middle, add 100 10 high");
  net.send("data points, wait");
  field.redraw();
  BOOST_TEST(field.colourAt(40, 160) == 864);
  BOOST_TEST(field.colourAt(160, 40) == 575);
  field.box.send("click 100 100");
  advance(100);
  field.box.send("pen high, click 100 100");
  BOOST_TEST(field.box.results.has("50 5 low"));
  BOOST_TEST(field.box.results.has("50 5 high"));
}

BOOST_AUTO_TEST_CASE(a_view_shows_signs_cuts_activations_and_new_units) {
  auto& net = patch.add("glia.mlp -name net 3 1");
  Watched view(patch, "glia.view net");
  net.send("weights 1 2 -2 0, 1 0 0");
  view.redraw();
  for (const float colour : {blue, orange, pale}) BOOST_TEST(view.count("line", 4, colour) == 1);
  BOOST_TEST(view.count("dot", 3, blue) == 2);
  net.send("layers 3 2");
  advance(200);
  BOOST_TEST(view.count("dot", 3, green) == 1);
}

BOOST_AUTO_TEST_CASE(any_network_makes_a_bounded_picture_a_few_shapes_a_block) {
  for (const std::string kind :
       {"mlp -name net 784 300 300 10", "mlp -name net 2 300 300 1", "mlp -name net",
        "rnn -name net 2 40 2", "rnn -name net -cell jordan 2 4 2", "hopfield -name net 64",
        "boltzmann -name net 30 8", "circuit -name net", "music -name net"}) {
    BOOST_TEST_CONTEXT(kind) {
      auto& net = patch.add("glia." + kind);
      net.send("wait");
      for (const char* name : {"glia.view net 400 400", "glia.field net"}) {
        Watched view(patch, name);
        view.redraw();
        const int scalars = scalarsIn(view.canvas);
        view.screen.heard.clear();
        view.redraw();
        BOOST_TEST(scalarsIn(view.canvas) == scalars);
        const auto& shapes = view.screen.heard;
        BOOST_TEST(shapes.size() < 500U);
        for (size_t shape = 16; shape < shapes.size(); ++shape)
          BOOST_TEST(shapes[shape].time > shapes[shape - 16].time);
        patch.remove(view.box);
      }
      patch.remove(net);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_network_can_go_in_the_middle_of_a_frame) {
  auto& net = patch.add("glia.mlp -name net 2 8 1");
  Watched field(patch, "glia.field net");
  advance(5);
  patch.remove(net);
  field.redraw();
  BOOST_TEST(field.colourAt(100, 100) == -1);
}

// Its blocks are timed by the benchmark tableWorstBlock. Here: Pd's thread does not touch the rows.
BOOST_AUTO_TEST_CASE(fifty_megabytes_are_read_and_handed_over_while_it_sounds_and_draws,
                     *needsRealMachine()) {
  constexpr int rows = 2'500'000;
  writeFile(patch.folder() / "large.csv",
            repeated("0.123456,0.654321,1\n0.654321,0.123456,0\n", rows / 2));
  auto& data = patch.add("glia.data -name points");
  auto& net = patch.add("glia.mlp -name net -epochs 1 -batch 1024 2 4 1");
  patch.connect(data, 0, net);
  patch.connect(patch.add("osc~ 440"), 0, patch.add("dac~ 1"));
  Watched field(patch, "glia.field net 200 200 points");
  const Watched view(patch, "glia.view net");
  data.send("read large.csv");
  int blocks = 0;
  size_t mostBytes = 0;
  BOOST_TEST(advanceUntil([&] {
    mostBytes =
        std::max(mostBytes, bytesAllocatedIn([&] { blocks += render(2).back() != 0 ? 1 : 0; }));
    return net.status.has("done train");
  }));
  BOOST_TEST(blocks > 1);
  BOOST_TEST(mostBytes < 200'000U);
  data.send("info");
  BOOST_TEST(data.status.last("rows").numbers[0] == rows);
  field.redraw();
  BOOST_TEST(field.screen.count("dot") > 0);
}

BOOST_AUTO_TEST_CASE(a_plot_keeps_a_whole_run_and_starts_again) {
  Watched plot(patch, "glia.plot net 200 100");
  for (int report = 0; report < 1000; ++report) {
    sendTo("glia.net.status",
           formatted("progress {}, loss {} 1", report / 1000.0, 2 - report / 500.0));
  }
  plot.redraw();
  BOOST_TEST(plot.screen.count("path") == 2);
  const std::vector<float> path =
      std::find_if(plot.screen.heard.begin(), plot.screen.heard.end(), [](const Heard& heard) {
        return heard.tag == "path";
      })->numbers;
  BOOST_TEST(path.size() <= 2 + 2 * 64U);
  BOOST_TEST(path.at(3) == 24);
  BOOST_TEST(path.back() > 93);
  for (size_t y = 5; y < path.size(); y += 2) BOOST_TEST(path[y] > path[y - 2]);
  sendTo("glia.net.status", "progress 0.1, loss 5");
  plot.redraw();
  BOOST_TEST(plot.screen.last("path").numbers.size() == 4U);
}

BOOST_AUTO_TEST_CASE(a_grid_is_painted_without_gaps_and_saved_with_the_patch) {
  auto& box = Watched(patch, "glia.grid 4 2 20").box;
  BOOST_TEST(box.ask("click 10 10, drag 70 10") == (std::vector<float>{1, 1, 1, 1, 0, 0, 0, 0}));
  BOOST_TEST(box.ask("click 30 10, drag 30 500") == (std::vector<float>{1, 0, 1, 1, 0, 0, 0, 0}));
  box.send("cell 7 0.5");
  patch.reopen();
  BOOST_TEST(box.ask("bang") == (std::vector<float>{1, 0, 1, 1, 0, 0, 0, 0.5F}));
}

BOOST_AUTO_TEST_CASE(a_roll_scrolls_notes_out_of_sight_and_then_rests) {
  Watched roll(patch, "glia.roll music 300 100");
  advance(10);
  for (const Heard& line : roll.screen.heard)
    BOOST_TEST((line.tag != "line" || line.numbers.at(1) < 100));
  sendTo("glia.music.results", "60 90 1");
  patch.sendToInlet(roll.box, 1, "72 90");
  advance(1000);
  sendTo("glia.music.results", "60 0 1");
  advance(2000);
  BOOST_TEST(std::abs(roll.screen.last("box").numbers.at(0) - 150) < 6);
  BOOST_TEST(roll.colourAt(175, 54) == blue);
  BOOST_TEST(roll.screen.last("box").numbers.at(4) == orange);
  patch.sendToInlet(roll.box, 1, "72 0");
  advance(6500);
  roll.screen.heard.clear();
  advance(500);
  BOOST_TEST(roll.screen.heard.empty());
}

BOOST_AUTO_TEST_SUITE_END()
