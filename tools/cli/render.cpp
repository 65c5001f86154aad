// `glia render`: runs a patch through libpd as fast as it goes, into a WAV file.
#include <sndfile.h>
#include <z_libpd.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <memory>

#include "core/formats/file.h"
#include "tools/cli/commands.h"

namespace glia::cli {
namespace {

namespace fs = std::filesystem;

constexpr int channels = 2;
constexpr double defaultSeconds = 10;
constexpr double maxWavBytes = 4e9;

void printFromPd(const char* part) {
  static std::string line;
  line += part;
  if (!line.ends_with('\n')) return;
  if (!line.starts_with("verbose(")) std::fputs(line.c_str(), stderr);
  line.clear();
}

void send(const std::string& message) {
  const std::unique_ptr<t_binbuf, void (*)(t_binbuf*)> atoms(binbuf_new(), binbuf_free);
  binbuf_text(atoms.get(), message.data(), message.size());
  if (binbuf_getnatom(atoms.get()) == 0) return;
  const char* receiver = atom_getsymbol(binbuf_getvec(atoms.get()))->s_name;
  if (!libpd_exists(receiver)) throw Error("nothing in the patch receives '{}'", receiver);
  binbuf_eval(atoms.get(), nullptr, 0, nullptr);
}

void* openPatch(const Options& options) {
  if (!readFile(options.patch).starts_with("#N ")) throw Error("{}: not a Pd patch", options.patch);
  libpd_set_printhook(printFromPd);
  libpd_init();
  const fs::path library = libraryFolder();
  libpd_add_to_search_path(library.parent_path().c_str());
  libpd_add_to_search_path(library.c_str());
  libpd_init_audio(0, channels, options.sampleRate);
  const fs::path file = fs::absolute(options.patch);
  void* patch = libpd_openfile(file.filename().c_str(), file.parent_path().c_str());
  if (!patch) throw Error("{}: Pd cannot open it", options.patch);
  return patch;
}

}  // namespace

void render(const Options& options) {
  const auto frames =
      std::llround(double{options.settings.seconds.value_or(defaultSeconds)} * options.sampleRate);
  if (static_cast<double>(frames) * channels * sizeof(short) > maxWavBytes) {
    throw Error("{}: that many seconds do not fit in a WAV file", options.output);
  }
  void* patch = openPatch(options);
  send("pd dsp 1");
  for (const std::string& message : options.messages) send(message);

  SF_INFO format{.samplerate = options.sampleRate,
                 .channels = channels,
                 .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> wav(
      sf_open(options.output.c_str(), SFM_WRITE, &format), sf_close);
  if (!wav) throw Error("{}: cannot write: {}", options.output, sf_strerror(nullptr));
  sf_command(wav.get(), SFC_SET_CLIPPING, nullptr, SF_TRUE);

  constexpr int blocks = 16;
  constexpr sf_count_t chunk = blocks * 64;
  std::array<float, chunk * channels> sound{};
  for (sf_count_t left = frames; left > 0; left -= chunk) {
    libpd_process_float(blocks, nullptr, sound.data());
    if (sf_writef_float(wav.get(), sound.data(), std::min(left, chunk)) != std::min(left, chunk)) {
      throw Error("{}: cannot write: {}", options.output, sf_strerror(wav.get()));
    }
  }
  libpd_closefile(patch);
}

}  // namespace glia::cli
