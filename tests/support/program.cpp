// Runs a program and collects what it prints.
#include "tests/support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "core/formats/file.h"
#include "tests/support/files.h"

namespace glia::test {

Run run(const std::vector<std::string>& command) {
  const ScratchFolder folder;
  const std::string output = folder.write("output", "");
  const std::string errors = folder.write("errors", "");
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors.c_str(), O_WRONLY, 0);
  std::vector<char*> words(command.size() + 1);
  for (size_t index = 0; index < command.size(); ++index)
    words[index] = const_cast<char*>(command[index].c_str());
  pid_t child = 0;
  const int failure = posix_spawnp(&child, words[0], &files, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) throw Error("cannot run {}", command[0]);
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  if (!WIFEXITED(status)) throw Error("{} ended on signal {}", command[0], WTERMSIG(status));
  return {WEXITSTATUS(status), readFile(output), readFile(errors),
          static_cast<double>(usage.ru_maxrss) / 1000};
}

Run runGlia(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), buildFolder() / "bin" / "glia");
  if (!emulator().empty()) arguments.emplace(arguments.begin(), emulator());
  return run(arguments);
}

Run runPd(const std::vector<std::string>& patches, const std::string& home) {
  const char* chosen = std::getenv("GLIA_PD");
  std::vector<std::string> command{"timeout", "600", "env", "HOME=" + home};
  if (!emulator().empty()) command.emplace_back(emulator());
  command.insert(command.end(), {chosen ? chosen : "pd", "-batch", "-nrt", "-noprefs"});
  if (home.empty()) command.insert(command.end(), {"-path", buildFolder()});
  command.insert(command.end(), patches.begin(), patches.end());
  return run(command);
}

std::string scriptPatch(const std::vector<std::string>& boxes,
                        const std::vector<std::string>& messages, int milliseconds) {
  std::string script;
  for (const std::string& message : messages) {
    script += " \\; ";
    for (const char letter : message) script += letter == ',' ? " \\," : std::string(1, letter);
  }
  std::string patch = formatted(R"(#N canvas 0 0 400 300 12;
#X declare -path glia -lib glia;
#X obj 0 0 loadbang;
#X msg 0 0{};
#X obj 0 0 delay {};
#X msg 0 0 \; pd quit;
#X obj 0 0 print;
#X connect 0 0 1 0; #X connect 0 0 2 0; #X connect 2 0 3 0;
)",
                                script, milliseconds);
  int index = 5;
  for (const std::string& box : boxes) {
    patch += formatted("#X obj 0 0 {};\n", box);
    if (box.starts_with("glia.")) patch += formatted("#X connect {} 1 4 0;\n", index);
    if (box.starts_with("glia.") && box.find('~') == box.npos)
      patch += formatted("#X connect {} 0 4 0;\n", index);
    ++index;
  }
  return patch;
}

}  // namespace glia::test
