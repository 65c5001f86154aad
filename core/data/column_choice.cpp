// Columns by name.
#include "core/data/column_choice.h"

#include <algorithm>

#include "core/error.h"

namespace glia {
namespace {

// The exact spelling comes first, for tables with both an x and an X.
class Index {
 public:
  explicit Index(const std::vector<std::string>& names) : names_(names) {
    for (int place = 0; place < std::ssize(names); ++place) add(names[place], place);
    for (int place = 0; place < std::ssize(names); ++place) add(lowerCase(names[place]), place);
  }

  int find(std::string_view name) const {
    const int exact = keys_.find(name);
    const int key = exact >= 0 ? exact : keys_.find(lowerCase(name));
    return key >= 0 ? places_[key] : -1;
  }

  int require(std::string_view name) const {
    if (const int place = find(name); place >= 0) return place;
    constexpr size_t shown = 12;
    std::string known;
    for (size_t at = 0; at < std::min(names_.size(), shown); ++at) known += " " + names_[at];
    throw Error("no column is named '{}'; there are{}{}", name, known,
                names_.size() > shown ? " ..." : "");
  }

 private:
  void add(std::string_view key, int place) {
    if (!key.empty() && keys_.add(key) == std::ssize(places_)) places_.push_back(place);
  }

  const std::vector<std::string>& names_;
  Vocabulary keys_;
  std::vector<int> places_;
};

std::vector<std::string> namesOfColumns(const Table& table) {
  std::vector<std::string> names(table.columns());
  for (int at = 0; at < table.columns(); ++at) names[at] = table.columnName(at);
  return names;
}

bool inOrder(const Table& table, const std::vector<int>& places) {
  return std::ssize(places) == table.columns() && std::is_sorted(places.begin(), places.end());
}

Table rearranged(const Table& table, const std::vector<int>& places, int inputs) {
  if (!inOrder(table, places)) return table.withColumns(places, inputs);
  Table same = table;
  same.setInputs(inputs);
  return same;
}

}  // namespace

ChosenColumns chooseColumns(const std::vector<std::string>& names, const ColumnChoice& choice) {
  const Index index(names);
  std::vector<bool> taken(names.size());
  const auto take = [&](const std::vector<std::string>& wanted) {
    std::vector<int> places;
    for (const auto& name : wanted) {
      places.push_back(index.require(name));
      if (taken[places.back()]) throw Error("the column '{}' is chosen twice", name);
      taken[places.back()] = true;
    }
    return places;
  };
  std::vector<int> inputs = take(choice.inputs);
  std::vector<int> targets = take(choice.targets);
  std::vector<int> rest;
  for (int place = 0; place < std::ssize(names); ++place) {
    if (!taken[place]) rest.push_back(place);
  }
  if (targets.empty() && rest.size() > (inputs.empty() ? 1 : 0)) {
    targets.push_back(rest.back());
    rest.pop_back();
  }
  if (inputs.empty()) inputs = rest;
  if (inputs.empty()) throw Error("no column is left to be an input");
  ChosenColumns chosen{inputs, static_cast<int>(inputs.size())};
  chosen.places.insert(chosen.places.end(), targets.begin(), targets.end());
  return chosen;
}

std::vector<int> matchColumns(const std::vector<std::string>& names,
                              const std::vector<Column>& wanted) {
  const Index index(names);
  Vocabulary distinct;
  bool shared = false;
  for (const Column& column : wanted) {
    if (column.name.empty()) return {};
    distinct.add(column.name);
    shared = shared || index.find(column.name) >= 0;
  }
  if (!shared || distinct.size() < std::ssize(wanted)) return {};
  std::vector<int> places;
  places.reserve(wanted.size());
  for (const Column& column : wanted) places.push_back(index.require(column.name));
  return places;
}

bool takesAll(const Table& table, const ColumnChoice& choice) {
  return inOrder(table, chooseColumns(namesOfColumns(table), choice).places);
}

Table withChoice(const Table& table, const ColumnChoice& choice) {
  if (choice.empty() || table.columns() == 0) return table;
  const std::vector<std::string> names = namesOfColumns(table);
  const ChosenColumns chosen = chooseColumns(names, choice);
  std::vector<Column> columns = table.allColumns();
  for (size_t at = 0; at < names.size(); ++at) columns[at].name = names[at];
  Table named = table;
  named.setColumns(std::move(columns));
  return rearranged(named, chosen.places, chosen.inputs);
}

Table arrangedLike(const Table& table, const std::vector<Column>& wanted, int inputs) {
  std::vector<std::string> names;
  for (const Column& column : table.allColumns()) names.push_back(column.name);
  const std::vector<int> places = matchColumns(names, wanted);
  return places.empty() ? table : rearranged(table, places, inputs);
}

Table joined(Table table, const Table& rows, const ColumnChoice& choice) {
  const bool labelled =
      rows.columns() == table.inputs() + 1 && rows.column(table.inputs()).categorical;
  if (table.empty() && (labelled || !choice.empty())) table = {};
  table.append(rows);
  return table;
}

}  // namespace glia
