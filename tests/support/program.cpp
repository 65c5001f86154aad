// Runs a program and collects what it prints.
#include "tests/support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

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
  return run(arguments);
}

}  // namespace glia::test
