// Past each limit comes one error that names it, under a cap on memory.
#include <sys/resource.h>

#include "core/data/table.h"
#include "core/formats/model_file.h"
#include "core/formats/patches/canvas.h"
#include "tests/support/memory.h"
#include "tests/support/packing.h"
#include "tests/support/pd_checks.h"

using namespace glia;
using namespace glia::test;

namespace {

// While it lives, the process gets only so much more memory than it has.
class MemoryCap {
 public:
  MemoryCap() {
    constexpr double spareMegabytes = 150;
    getrlimit(RLIMIT_DATA, &before_);
    const rlimit capped{static_cast<rlim_t>((megabytes("VmData:") + spareMegabytes) * 1e6),
                        before_.rlim_max};
    setrlimit(RLIMIT_DATA, &capped);
  }
  ~MemoryCap() { setrlimit(RLIMIT_DATA, &before_); }
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;

 private:
  rlimit before_{};
};

struct Excess {
  std::string box, message, cause;
};

void checkRefusals(Patch& patch, const std::vector<Excess>& excesses) {
  for (const Excess& excess : excesses) {
    BOOST_TEST_INFO_SCOPE(excess.box);
    auto& box = patch.add(excess.box);
    const MemoryCap cap;
    expectOneError(box, excess.message + ", wait", excess.cause);
    patch.remove(box);
  }
}

// It takes no room on the disk.
void writeHoles(const std::filesystem::path& path, size_t bytes) {
  writeFile(path, "");
  std::filesystem::resize_file(path, bytes);
}

std::string lstmWith(int inputs, int layers, int rate) {
  return formatted(R"({{"architecture": "LSTM", "sample_rate": {}, "weights": [{}0],
      "config": {{"input_size": {}, "hidden_size": 1, "num_layers": {}}}}})",
                   rate, repeated("0,", 4 * inputs + 11), inputs, layers);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(limits)

BOOST_AUTO_TEST_CASE(a_file_that_is_too_large_or_too_deep_is_refused) {
  Patch patch;
  writeHoles(patch.folder() / "huge", maxFileBytes + 1);
  writeHoles(patch.folder() / "long.mid", 65 << 20);
  writeHoles(patch.folder() / "long.json", 33 << 20);
  writeFile(patch.folder() / "deep.json", std::string(1'000'000, '['));
  writeFile(patch.folder() / "tall.json", lstmWith(1, 65, 48'000));
  writeFile(patch.folder() / "wide.csv", repeated("0,", maxColumns + 1));
  Record nested;
  for (int depth = 0; depth < 20; ++depth) nested = Record().setRecord("inner", nested);
  writeFile(patch.folder() / "deep.glia", encodeRecord(nested));
  checkRefusals(patch, {{"glia.data", "read huge", "limit of 1024 MB"},
                        {"glia.mlp", "read huge", "limit of 1024 MB"},
                        {"glia.midi", "read long.mid", "limit of 64 MB"},
                        {"glia.rnn~", "read long.json", "limit of 32 MB"},
                        {"glia.rnn~", "read deep.json", "limit of 32 deep"},
                        {"glia.rnn~", "read tall.json", "limit of 64 layers"},
                        {"glia.data", "read wide.csv", "limit of 1048576 columns"},
                        {"glia.mlp", "read deep.glia", "16 records deep"}});
}

BOOST_AUTO_TEST_CASE(a_small_file_cannot_ask_for_much_memory_or_time) {
  using namespace std::string_literals;
  Patch patch;
  const std::string zeros(8 << 20, '\0');
  const std::string hugeNumber = "\x7F\xFF\xFF\xFF";
  const std::pair<const char*, std::string> files[] = {
      {"bomb.csv.gz", repeated(gzipped(zeros), 30)},
      {"blank.png", blackPng(8192, 8192, zeros + std::string(8192, '\0'))},
      {"vast.png", blackPng(9000, 1, zeros.substr(0, 1126))},
      {"stuffed.png", blackPng(1, 1, zeros)},
      {"claims.png", blackPng(1, 1, "").substr(0, 33) + "\x3F\xFF\xFF\xFFIDATx"},
      {"claims.pgm", "P5 8000 8000 255 x"},
      {"rows.idx", "\0\0\x08\2"s + hugeNumber + "\0\0\1\0x"s},
      {"items.idx", "\0\0\x08\3"s + repeated(hugeNumber, 3)},
      {"claims.mid", "MThd\0\0\0\6\0\1\xFF\xFF\0\x60MTrk"s + hugeNumber},
      {"claims.json", R"({"architecture": "LSTM", "weights": [0],
           "config": {"input_size": 1, "hidden_size": 100000, "num_layers": 1}})"},
      {"objects.json", "[" + repeated("{},", 300'000) + "{}]"},
      {"slow.json", lstmWith(4000, 1, 100)}};
  for (const auto& [name, bytes] : files) {
    BOOST_TEST(bytes.size() < 1'000'000U, name);
    writeFile(patch.folder() / name, bytes);
  }
  Record model, network;
  network.setNumber("units", 4096).set("weights", Record::Floats{1});
  writeFile(patch.folder() / "claims.glia",
            encodeRecord(model.setText("kind", "hopfield").setRecord("network", network)));
  checkRefusals(patch, {{"glia.data", "read blank.png", "limit for a file of its size"},
                        {"glia.data", "read vast.png", "a side is 1 to 8192"},
                        {"glia.data", "read stuffed.png", "damaged"},
                        {"glia.data", "read claims.png", "damaged"},
                        {"glia.data", "read claims.pgm", "cut short"},
                        {"glia.data", "read rows.idx", "promises"},
                        {"glia.data", "read items.idx", "limit of 1048576"},
                        {"glia.midi", "read claims.mid", "cut short"},
                        {"glia.rnn~", "read claims.json", "fewer weights"},
                        {"glia.rnn~", "read objects.json", "not a model"},
                        {"glia.rnn~", "read slow.json", "limit of 100 for a model at 100 Hz"},
                        {"glia.hopfield", "read claims.glia", "1 values where"},
                        {"glia.data", "read bomb.csv.gz", "for a file of its size"}});
}

BOOST_AUTO_TEST_CASE(a_box_that_is_too_large_does_not_create) {
  Patch patch;
  const MemoryCap cap;
  for (const std::string& box : std::vector<std::string>{
           "glia.data 2000000 1", "glia.neuron 1025", "glia.spike 1025",
           "glia.perceptron 99999 99999", "glia.mlp 2 99999 99999 1", "glia.mlp 8000 8000 8000",
           "glia.rnn 1 1025 1", "glia.rnn" + repeated(" 1", 19), "glia.mlp" + repeated(" 1", 65),
           "glia.hopfield 4097", "glia.boltzmann 4000 4000"}) {
    const std::string refusal = errorOf([&] { patch.add(box); });
    BOOST_TEST((contains(refusal, "limit") || contains(refusal, " to ")), box << ": " << refusal);
    takeErrors();
  }
}

BOOST_AUTO_TEST_CASE(a_message_that_asks_for_too_much_is_refused) {
  Patch patch;
  patch.add("array define long 16385");
  std::string labels;
  for (int label = 0; label <= 10'000; ++label) labels += formatted("0,c{}\n", label);
  writeFile(patch.folder() / "labels.csv", labels);
  patch.add("glia.data -name labels").send("read labels.csv, wait");
  checkRefusals(
      patch, {{"glia.data", "addarray long", "limit of 16384"},
              {"glia.data", "builtin parity 13", "1 to 12 bits"},
              {"glia.data", "builtin parity 12, dump", "limit of 8192"},
              {"glia.mlp", "data labels", "limit of 10000 categories"},
              {"glia.mlp", "layers 99999 99999 1", "limit of 1048576 units"},
              {"glia.mlp", "models" + repeated(" m.glia", 65), "limit of 64"},
              {"glia.mlp 100 100", "dump", "limit of 4096"},
              {"glia.mlp 100 100", "write m.pd", "4096 links"},
              {"glia.rnn", "sequence 1 2 3, batch 1e+09, train", "limit of 268435456"},
              {"glia.rnn", "window 4097", "limit of 4096"},
              {"glia.hopfield 129", "dump", "limit of 128"},
              {"glia.music", repeated("add 0 60 1, ", 8192) + "add 0 60 1", "limit of 8192 notes"},
              {"glia.music", "loop 33", "limit of 32"},
              {"glia.train", "name " + std::string(201, 'x'), "200 characters"}});
}

BOOST_AUTO_TEST_CASE(rows_end_at_the_limit_of_a_table) {
  const MemoryCap cap;
  Table table;
  table.add(std::vector<float>(1 << 15));
  while (table.rows() * table.columns() < maxTableCells)
    table.append(Table(table));  // shares its rows
  BOOST_TEST(
      contains(errorOf([&] { table.add(std::vector<float>(1 << 15)); }), "limit of 268435456"));
  BOOST_TEST(table.rows() == 8192U);
}

BOOST_AUTO_TEST_CASE(jobs_wait_up_to_a_limit) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp -epochs 1e+09 -pace 100 1 1");
  const MemoryCap cap;
  mlp.send("add 0 1, add 1 0, train");
  for (int job = 1; job < 65'536; ++job) sendTo(mlp.name, "train", {});
  expectOneError(mlp, "train", "limit of 65536 waiting jobs");
  mlp.status.muted = true;
  mlp.send("cancel, wait");
  takeErrors();
  mlp.status.muted = false;
  mlp.send("epochs 1, pace 0, train, wait");
  BOOST_TEST(mlp.status.has("done train"));
}

BOOST_AUTO_TEST_CASE(notes_come_in_up_to_a_limit_a_second_and_can_always_be_let_go) {
  Patch patch;
  auto& player = patch.add("glia.music -mode harmonize");
  player.send("wait");
  const MemoryCap cap;
  for (int note = 0; note < 2000; ++note) player.send("72 90");
  expectOneError(player, "74 90", "limit of 2000 notes a second");
  BOOST_TEST(player.ask("72 0").at(1) == 0);
  advance(1001);
  BOOST_TEST(player.ask("74 90").at(1) > 0);
}

BOOST_AUTO_TEST_CASE(when_memory_runs_out_a_job_fails_and_nothing_is_lost, *needsRealMachine()) {
  Patch patch;
  auto& mlp = patch.add("glia.mlp 2 4 1");
  const auto before = mlp.ask("0.3 0.8");
  const MemoryCap cap;
  expectOneError(mlp, "layers 8000 8000, wait", "out of memory");
  BOOST_TEST(mlp.ask("0.3 0.8") == before);
}

BOOST_AUTO_TEST_SUITE_END()
