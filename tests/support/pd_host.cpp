// The built external in real libpd.
#include "tests/support/pd_host.h"

#include <z_libpd.h>

#include <g_canvas.h>
extern "C" {
#include <m_imp.h>
}

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <ctime>
#include <map>
#include <thread>
#include <utility>

#include "core/error.h"
#include "tests/support/allocations.h"

namespace glia::test {
namespace {

struct Host {
  std::multimap<std::string, Listener*, std::less<>> listeners;
  std::string line;
  std::vector<std::string> errors;
  std::vector<Heard> midiOut;
  int openPatches = 0;
  int sampleRate = 0;
  double blockSoFar = 0;
  double worstBlock = 0;
};
Host host;

double threadSeconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

void timed(auto&& action) {
  const double start = threadSeconds();
  action();
  host.blockSoFar += threadSeconds() - start;
}

Allocations counted(const std::function<void()>& action) {
  Allocations count;
  allocationCount = &count;
  action();
  allocationCount = nullptr;
  return count;
}

void uncounted(auto&& action) {
  Allocations* count = std::exchange(allocationCount, nullptr);
  action();
  allocationCount = count;
}

void onPrint(const char* part) {
  uncounted([&] {
    host.line += part;
    if (!host.line.ends_with('\n')) return;
    host.line.pop_back();
    // Pd reports a box that does not create, and a cord that does not connect, as plain lines.
    const auto says = [](const char* words) { return host.line.find(words) != std::string::npos; };
    if (host.line.starts_with("error: ") || says("couldn't create") || says("connection failed")) {
      host.errors.push_back(host.line);
    }
    host.line.clear();
  });
}

void onMessage(const char* receiver, const char* tag, int count, t_atom* atoms) {
  for (auto [entry, end] = host.listeners.equal_range(std::string_view(receiver)); entry != end;
       ++entry) {
    Listener& listener = *entry->second;
    if (listener.muted) continue;
    uncounted([&] {
      Heard message{clock_gettimesince(0), tag, {}, tag};
      for (const t_atom& atom : std::span(atoms, count)) {
        if (!message.text.empty()) message.text += ' ';
        const bool isNumber = atom.a_type == A_FLOAT;
        if (isNumber) message.numbers.push_back(atom.a_w.w_float);
        message.text +=
            isNumber ? formatted("{:g}", atom.a_w.w_float) : atom_getsymbol(&atom)->s_name;
      }
      listener.heard.push_back(std::move(message));
    });
  }
}

void onNote(int channel, int pitch, int velocity) {
  uncounted([&] {
    const std::array note{pitch, velocity, channel + 1};
    host.midiOut.push_back({clock_gettimesince(0), "", {note.begin(), note.end()}});
  });
}

void startPd() {
  if (host.sampleRate != 0) return;
  libpd_set_printhook(onPrint);
  libpd_init();
  libpd_set_messagehook(onMessage);
  libpd_set_banghook([](const char* to) { onMessage(to, "bang", 0, nullptr); });
  libpd_set_listhook(
      [](const char* to, int count, t_atom* atoms) { onMessage(to, "", count, atoms); });
  libpd_set_floathook([](const char* to, float number) {
    t_atom atom;
    SETFLOAT(&atom, number);
    onMessage(to, "", 1, &atom);
  });
  libpd_set_symbolhook([](const char* to, const char* word) {
    t_atom atom;
    SETSYMBOL(&atom, gensym(word));
    onMessage(to, "", 1, &atom);
  });
  libpd_set_noteonhook(onNote);
  libpd_add_to_search_path(buildFolder().c_str());
  setSampleRate(48'000);
}

void deliver(t_pd* target, const std::string& text) {
  t_binbuf* message = nullptr;
  uncounted([&] {
    message = binbuf_new();
    binbuf_text(message, text.data(), text.size());
  });
  timed([&] { binbuf_eval(message, target, 0, nullptr); });
  binbuf_free(message);
}

t_pd* receiverNamed(const std::string& name) {
  t_pd* receiver = gensym(name.c_str())->s_thing;
  if (!receiver) throw Error("nothing receives '{}'", name);
  return receiver;
}

t_gobj* objectAt(void* canvas, int index) {
  t_gobj* object = static_cast<t_glist*>(canvas)->gl_list;
  while (index-- > 0) object = object->g_next;
  return object;
}

int objectsIn(void* canvas) {
  int count = 0;
  for (t_gobj* object = objectAt(canvas, 0); object; object = object->g_next) ++count;
  return count;
}

// Interleaved.
using Block = std::array<float, Patch::blockSize * Patch::channels>;

Block runBlock(const Block& input = {}) {
  Block output{};
  timed([&] { libpd_process_float(1, input.data(), output.data()); });
  host.worstBlock = std::max(host.worstBlock, std::exchange(host.blockSoFar, 0));
  return output;
}

size_t blocksIn(double milliseconds) {
  return std::ceil(milliseconds * host.sampleRate / 1000 / Patch::blockSize);
}

}  // namespace

Listener::Listener(std::string name) : name_(std::move(name)) {
  startPd();
  receiver_ = host.listeners.contains(name_) ? nullptr : libpd_bind(name_.c_str());
  host.listeners.emplace(name_, this);
}

Listener::~Listener() {
  std::erase_if(host.listeners, [this](const auto& entry) { return entry.second == this; });
  if (receiver_) libpd_unbind(receiver_);
}

bool Listener::has(std::string_view text) const {
  return std::any_of(heard.begin(), heard.end(), [&](auto& each) { return each.text == text; });
}

int Listener::count(std::string_view tag) const {
  return std::count_if(heard.begin(), heard.end(), [&](auto& each) { return each.tag == tag; });
}

const Heard& Listener::last(std::string_view tag) const {
  const auto found =
      std::find_if(heard.rbegin(), heard.rend(), [&](auto& each) { return each.tag == tag; });
  if (found != heard.rend()) return *found;
  throw Error("nothing tagged '{}' came out. {}", tag,
              host.errors.empty() ? "" : host.errors.back());
}

void sendTo(const std::string& receiver, const std::string& text) {
  deliver(receiverNamed(receiver), text);
}

void sendTo(const std::string& receiver, const char* selector, std::span<const float> numbers) {
  static std::vector<t_atom> atoms;
  atoms.resize(numbers.size());
  for (size_t index = 0; index < numbers.size(); ++index) SETFLOAT(&atoms[index], numbers[index]);
  pd_typedmess(receiverNamed(receiver), gensym(selector), atoms.size(), atoms.data());
}

std::string escaped(const std::string& text) {
  std::string word;
  for (const char letter : text) {
    if (std::string_view(" ,;$\\").find(letter) != std::string_view::npos) word += '\\';
    word += letter;
  }
  return word;
}

std::vector<float> TestBox::ask(const std::string& text) {
  results.heard.clear();
  send(text);
  return results.last().numbers;
}

Patch::Patch()
    : file_(scratch_.write("test.pd",
                           "#N canvas 0 0 600 400 12;\n#X declare -path glia -lib glia;\n")) {
  open();
}

Patch::Patch(const std::filesystem::path& file) : file_(std::filesystem::absolute(file)) { open(); }

void Patch::open() {
  startPd();
  if (host.openPatches++ == 0) {
    host.errors.clear();
    host.midiOut.clear();
    setSampleRate(48'000);
  }
  canvas_ = libpd_openfile(file_.filename().c_str(), folder().c_str());
  if (!canvas_) throw Error("cannot open {}", file_.string());
}

void Patch::close() {
  if (!canvas_) return;
  libpd_closefile(std::exchange(canvas_, nullptr));
  --host.openPatches;
}

void Patch::reopen() {
  // Pd saves no `#X declare` line without its box.
  if (folder() == scratch_.path()) put("declare -path glia -lib glia");
  edit(formatted("savetofile {} {}", escaped(file_.filename()), escaped(folder())));
  close();
  open();
}

int Patch::dollarZero() const { return libpd_getdollarzero(canvas_); }

void Patch::edit(const std::string& text) const { deliver(static_cast<t_pd*>(canvas_), text); }

int Patch::put(const std::string& text, int x, int y) {
  edit(formatted("obj {} {} {}", x, y, text));
  return objectsIn(canvas_) - 1;
}

TestBox& Patch::add(const std::string& text, int x, int y) {
  static int serial = 0;
  const int index = put(text, x, y);
  const t_object* object = pd_checkobject(&objectAt(canvas_, index)->g_pd);
  if (class_getname(object->ob_pd) == std::string_view("text")) {
    throw Error("[{}] did not create. {}", text, host.errors.empty() ? "" : host.errors.front());
  }
  TestBox& box = boxes_.emplace_back(formatted("box{}", ++serial), index);
  if (obj_ninlets(object) > 0) edit(formatted("connect {} 0 {} 0", put("r " + box.name), index));
  for (int outlet = 0; outlet < std::min(2, obj_noutlets(object)); ++outlet) {
    if (obj_issignaloutlet(object, outlet)) continue;
    edit(formatted("connect {} {} {} 0", index, outlet,
                   put(formatted("s {}-{}", box.name, outlet))));
  }
  return box;
}

void Patch::connect(const TestBox& from, int outlet, const TestBox& to, int inlet) {
  edit(formatted("connect {} {} {} {}", from.index, outlet, to.index, inlet));
  canvas_update_dsp();
}

void Patch::sendToInlet(const TestBox& box, int inlet, const std::string& text) {
  const std::string receiver = formatted("{}-inlet{}", box.name, inlet);
  if (!libpd_exists(receiver.c_str())) {
    edit(formatted("connect {} 0 {} {}", put("r " + receiver), box.index, inlet));
  }
  sendTo(receiver, text);
}

void Patch::remove(TestBox& box) {
  timed([&] { glist_delete(static_cast<t_glist*>(canvas_), objectAt(canvas_, box.index)); });
  const int removed = std::exchange(box.index, -1);
  for (TestBox& other : boxes_) other.index -= other.index > removed ? 1 : 0;
}

void addArray(Patch& patch, const std::string& name, std::vector<float> samples) {
  patch.add(formatted("array define {} {}", name, samples.size()));
  samples.insert(samples.begin(), 0);  // the index to start at
  sendTo(name, "list", samples);
}

void setSampleRate(int rate) {
  host.sampleRate = rate;
  sendTo("pd", "dsp 0");
  libpd_init_audio(Patch::channels, Patch::channels, rate);
  sendTo("pd", "dsp 1");
}

std::vector<float> render(double milliseconds, std::span<const float> input) {
  std::vector<float> left;
  uncounted([&] { left.resize(blocksIn(milliseconds) * Patch::blockSize); });
  for (size_t start = 0; start < left.size(); start += Patch::blockSize) {
    Block block{};
    for (size_t frame = 0; frame < Patch::blockSize && start + frame < input.size(); ++frame) {
      block[frame * Patch::channels] = input[start + frame];
    }
    block = runBlock(block);
    for (size_t frame = 0; frame < Patch::blockSize; ++frame)
      left[start + frame] = block[frame * Patch::channels];
  }
  return left;
}

void advance(double milliseconds) {
  for (size_t block = blocksIn(milliseconds); block > 0; --block) runBlock();
}

bool advanceUntil(const std::function<bool()>& done, double limitMilliseconds) {
  const std::chrono::microseconds blockTime(1'000'000 * Patch::blockSize / host.sampleRate);
  for (size_t block = blocksIn(limitMilliseconds); block > 0 && !done(); --block) {
    runBlock();
    std::this_thread::sleep_for(blockTime);
  }
  return done();
}

double takeWorstBlock() {
  return std::max(std::exchange(host.worstBlock, 0), std::exchange(host.blockSoFar, 0));
}

std::vector<std::string> takeErrors() { return std::exchange(host.errors, {}); }

std::vector<Heard> takeMidiOut() { return std::exchange(host.midiOut, {}); }

int allocationsIn(const std::function<void()>& action) { return counted(action).calls; }

size_t bytesAllocatedIn(const std::function<void()>& action) { return counted(action).bytes; }

}  // namespace glia::test
