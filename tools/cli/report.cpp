// What a command found out, printed as JSON or for people.
#include "tools/cli/report.h"

#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>

namespace glia::cli {
namespace {

using Json = nlohmann::ordered_json;

Json toJson(double number) {
  const bool whole = number == std::floor(number) && std::abs(number) < 1e15;
  return whole ? Json(static_cast<int64_t>(number)) : Json(number);
}

template <typename Item>
Json toJson(const std::vector<Item>& items) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(toJson(item));
  return array;
}

std::string dumped(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void printForPeople(const Json& object, const std::string& indent) {
  for (const auto& [key, value] : object.items()) {
    const bool hasLines =
        value.is_object() || (value.is_array() && !value.empty() && value[0].is_array());
    if (!hasLines) {
      const std::string text = value.is_string() ? value.get<std::string>() : dumped(value);
      std::printf("%s%s: %s\n", indent.c_str(), key.c_str(), text.c_str());
      continue;
    }
    std::printf("%s%s:\n", indent.c_str(), key.c_str());
    if (value.is_object()) {
      printForPeople(value, indent + "  ");
    } else {
      for (const Json& row : value) std::printf("%s  %s\n", indent.c_str(), dumped(row).c_str());
    }
  }
}

}  // namespace

struct Report::Tree {
  Json root = Json::object();
  Json& at(const std::string& key) { return root[Json::json_pointer("/" + key)]; }
};

Report::Report() : tree_(std::make_unique<Tree>()) {}
Report::~Report() = default;
Report::Report(Report&& other) noexcept = default;

void Report::set(const std::string& key, double number) { tree_->at(key) = toJson(number); }
void Report::set(const std::string& key, const std::string& text) { tree_->at(key) = text; }
void Report::set(const std::string& key, const std::vector<double>& numbers) {
  tree_->at(key) = toJson(numbers);
}
void Report::set(const std::string& key, const std::vector<std::string>& texts) {
  tree_->at(key) = texts;
}
void Report::set(const std::string& key, const std::vector<std::vector<double>>& rows) {
  tree_->at(key) = toJson(rows);
}

void Report::print(bool asJson) const {
  if (asJson) {
    std::puts(dumped(tree_->root).c_str());
  } else {
    printForPeople(tree_->root, "");
  }
}

void warn(const std::string& line) { std::fprintf(stderr, "glia: %s\n", line.c_str()); }

}  // namespace glia::cli
