// An application with Glia linked in: it runs embed.pd in libpd and prints the notes that it plays.
//   embed <the folder glia/, which holds the models> <the folder of embed.pd>
#include <z_libpd.h>
extern "C" {
#include <m_imp.h>
}

#include <array>
#include <cstdio>

extern "C" void glia_setup();

namespace {

int notesPlayed = 0;

void printNote(int channel, int pitch, int velocity) {
  if (velocity == 0) return;
  ++notesPlayed;
  std::printf("%d on channel %d\n", pitch, channel + 1);
}

}  // namespace

int main(int count, char** folders) {
  if (count != 3) return 2;
  libpd_init();
  class_set_extern_dir(gensym(folders[1]));
  glia_setup();
  class_set_extern_dir(gensym(""));

  libpd_set_noteonhook(printNote);
  libpd_init_audio(0, 2, 48'000);
  void* patch = libpd_openfile("embed.pd", folders[2]);
  std::array<float, 2 * 64> block{};
  for (int blocks = 0; blocks < 3000; ++blocks) libpd_process_float(1, nullptr, block.data());
  libpd_closefile(patch);
  return notesPlayed > 0 ? 0 : 1;
}
