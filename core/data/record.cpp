// Named values, checked as they are taken out.
#include "core/data/record.h"

#include <cmath>

#include "core/error.h"

namespace glia {
namespace {

const Record::Value* find(const Record& record, std::string_view name) {
  for (const auto& field : record.fields()) {
    if (field.name == name) return &field.value;
  }
  return nullptr;
}

template <typename List>
const List& list(const Record& record, std::string_view name) {
  const auto* values = std::get_if<List>(find(record, name));
  if (!values) throw Error("the stored '{}' is missing", name);
  return *values;
}

template <typename List>
const List& list(const Record& record, std::string_view name, size_t count) {
  const auto& values = list<List>(record, name);
  if (values.size() != count) {
    throw Error("the stored '{}' has {} values where {} belong", name, values.size(), count);
  }
  return values;
}

}  // namespace

Record& Record::set(std::string_view name, Value value) {
  std::erase_if(fields_, [&](const Field& field) { return field.name == name; });
  fields_.push_back({std::string(name), std::move(value)});
  return *this;
}

Record& Record::setNumber(std::string_view name, double number) {
  return set(name, Numbers{number});
}

Record& Record::setText(std::string_view name, std::string_view text) {
  return set(name, Texts{std::string(text)});
}

Record& Record::setRecord(std::string_view name, Record record) {
  Records records;
  records.push_back(std::move(record));
  return set(name, std::move(records));
}

bool Record::has(std::string_view name) const { return find(*this, name) != nullptr; }

const Record::Floats& Record::floats(std::string_view name) const {
  return list<Floats>(*this, name);
}

const Record::Floats& Record::floats(std::string_view name, size_t count) const {
  return list<Floats>(*this, name, count);
}

const Record::Numbers& Record::numbers(std::string_view name) const {
  return list<Numbers>(*this, name);
}

const Record::Texts& Record::texts(std::string_view name) const { return list<Texts>(*this, name); }

const Record::Records& Record::records(std::string_view name) const {
  return list<Records>(*this, name);
}

double Record::number(std::string_view name) const { return list<Numbers>(*this, name, 1)[0]; }

int Record::integer(std::string_view name, int low, int high) const {
  const double value = number(name);
  if (value < low || value > high || value != std::floor(value)) {
    throw Error("the stored '{}' is {}, not a whole number from {} to {}", name, value, low, high);
  }
  return static_cast<int>(value);
}

const std::string& Record::text(std::string_view name) const {
  return list<Texts>(*this, name, 1)[0];
}

const Record& Record::record(std::string_view name) const {
  return list<Records>(*this, name, 1)[0];
}

}  // namespace glia
