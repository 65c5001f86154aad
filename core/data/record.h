// Named values: the form in which anything is stored, in a .glia file or in a patch.
// A record may come from a hostile file, so every getter checks and throws an Error.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace glia {

class Record {
 public:
  using Floats = std::vector<float>;
  using Numbers = std::vector<double>;
  using Texts = std::vector<std::string>;
  using Records = std::vector<Record>;
  using Value = std::variant<Floats, Numbers, Texts, Records>;
  struct Field;

  // A record that is read never holds a NaN or an infinity.
  Record& set(std::string_view name, Value value);
  Record& setNumber(std::string_view name, double number);
  Record& setText(std::string_view name, std::string_view text);
  Record& setRecord(std::string_view name, Record record);

  bool has(std::string_view name) const;
  const Floats& floats(std::string_view name) const;
  // Ask for these before sizing anything by a stored count: then a small file cannot ask for
  // a large allocation.
  const Floats& floats(std::string_view name, size_t count) const;
  const Numbers& numbers(std::string_view name) const;
  const Texts& texts(std::string_view name) const;
  const Records& records(std::string_view name) const;
  double number(std::string_view name) const;
  int integer(std::string_view name, int low, int high) const;
  const std::string& text(std::string_view name) const;
  const Record& record(std::string_view name) const;

  const std::vector<Field>& fields() const { return fields_; }

 private:
  std::vector<Field> fields_;
};

struct Record::Field {
  std::string name;
  Value value;
};

}  // namespace glia
