// What a command found out, printed as JSON or for people.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace glia::cli {

class Report {
 public:
  Report();
  ~Report();
  Report(Report&& other) noexcept;

  // Keys keep their order. A slash nests them: "nll/pitch". Whole numbers print as integers.
  void set(const std::string& key, double number);
  void set(const std::string& key, const std::string& text);
  void set(const std::string& key, const std::vector<double>& numbers);
  void set(const std::string& key, const std::vector<std::string>& texts);
  void set(const std::string& key, const std::vector<std::vector<double>>& rows);

  void print(bool asJson) const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

// One line on standard error, for trouble that does not stop the command.
void warn(const std::string& line);

}  // namespace glia::cli
