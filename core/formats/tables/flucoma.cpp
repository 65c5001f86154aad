// FluCoMa's data sets and label sets: {"cols": 2, "data": {"identifier": [0.1, 0.2], ...}}.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "core/error.h"
#include "core/formats/tables/readers.h"

namespace glia {
namespace {

using Json = nlohmann::json;

// Takes the values as they are parsed, so that no tree of the whole file is built.
class Points : public Json::json_sax_t {
 public:
  bool null() override { return refuseInPoint(); }
  bool boolean(bool) override { return refuseInPoint(); }
  bool binary(binary_t&) override { return refuseInPoint(); }
  bool number_integer(int64_t number) override { return take(static_cast<float>(number)); }
  bool number_unsigned(uint64_t number) override { return take(static_cast<float>(number)); }
  bool number_float(double number, const std::string&) override {
    return take(static_cast<float>(number));
  }
  bool string(std::string& word) override {
    if (word.empty() || !row_.empty()) return refuseInPoint();
    label_ = word;
    return take(valueOf(label_), true);
  }

  bool key(std::string& name) override {
    if (depth_ == 1) inData_ = name == "data";
    if (depth_ == 2 && inData_) identifiers.push_back(name);
    return true;
  }
  bool start_object(size_t) override { return ++depth_ < pointDepth || refuseInPoint(); }
  bool end_object() override { return --depth_ >= 0; }
  bool start_array(size_t) override {
    if (inData_ && depth_ + 1 != pointDepth) throw notFlucoma();
    return ++depth_ > 0;
  }
  bool end_array() override {
    if (depth_-- != pointDepth || !inData_) return true;
    try {
      if (table.empty() && labelled_) table = Table({{"", true}}, 1);
      table.add(row_);
    } catch (const Error& error) {
      throw Error("point '{}': {}", identifiers.back(), error.what());
    }
    row_.clear();
    return true;
  }
  bool parse_error(size_t place, const std::string&, const Json::exception&) override {
    throw Error("the JSON is damaged at byte {}", place);
  }

  static Error notFlucoma() { return Error("this JSON is not a FluCoMa data set or label set"); }

  Table table;
  std::vector<std::string> identifiers;

 private:
  static constexpr int pointDepth = 3;

  bool take(Value value, bool label = false) {
    if (inData_ && depth_ != pointDepth) throw notFlucoma();
    if (inData_) row_.push_back(value);
    if (inData_) labelled_ = label;
    return true;
  }

  bool refuseInPoint() const {
    if (!inData_) return true;
    if (identifiers.empty()) throw notFlucoma();
    throw Error("point '{}' is neither a list of numbers nor one label", identifiers.back());
  }

  int depth_ = 0;
  bool inData_ = false;
  bool labelled_ = false;
  std::vector<Value> row_;
  std::string label_;
};

}  // namespace

bool isFlucoma(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && text[first] == '{';
}

Table decodeFlucoma(std::string_view text, std::vector<std::string>& identifiers) {
  Points points;
  Json::sax_parse(text, &points);
  if (points.table.empty()) throw Points::notFlucoma();
  // Shorter names first, so that frame-9 comes before frame-10.
  const auto& names = points.identifiers;
  std::vector<size_t> order(names.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
    return names[a].size() != names[b].size() ? names[a].size() < names[b].size()
                                              : names[a] < names[b];
  });
  for (const size_t index : order) identifiers.push_back(names[index]);
  return points.table.withRows(order);
}

}  // namespace glia
