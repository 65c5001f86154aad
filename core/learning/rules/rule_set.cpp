// Using, wording and storing rules.
#include "core/learning/rules/rule_set.h"

#include <algorithm>

#include "core/error.h"

namespace glia {
namespace {

using Words = decltype(Event::values);

void addValue(Words& words, Value value) {
  if (value.isWord()) {
    words.emplace_back(std::string(value.word));
  } else {
    words.emplace_back(static_cast<double>(value.number));
  }
}

void addTest(Words& words, const RuleSet& set, const Test& test) {
  const Encoding::Field& field = set.inputs.fields()[test.column];
  words.emplace_back(set.inputs.nameOf(test.column, 'x'));
  if (!field.categorical()) {
    words.emplace_back(test.negated ? "<=" : ">");
    return addValue(words, test.value);
  }
  words.emplace_back("is");
  if (test.negated) words.emplace_back("not");
  addValue(words, valueOf(field.categories[static_cast<int>(test.value)]));
}

Words countOf(const Condition& condition) {
  const double least = condition.least;
  const double most = condition.most;
  if (most == 0) return {"none"};
  if (least == most) return {"exactly", least};
  if (least == 0) return {"at", "most", most};
  if (most == condition.size()) return {"at", "least", least};
  return {least, "to", most};
}

void addCondition(Words& words, const RuleSet& set, const Condition& condition) {
  if (condition.size() == 1) return addTest(words, set, condition.tests[0]);
  for (const auto& word : countOf(condition)) words.push_back(word);
  words.emplace_back("of");
  for (const Test& test : condition.tests) {
    words.emplace_back(&test == condition.tests.data() ? "(" : "|");
    addTest(words, set, test);
  }
  words.emplace_back(")");
}

Condition restoreCondition(const Record& record, const Encoding& inputs) {
  Condition condition;
  for (const Record& stored : record.records("tests")) {
    Test test{stored.integer("column", 0, inputs.columns() - 1),
              static_cast<float>(stored.number("value")), stored.integer("negated", 0, 1) == 1};
    const Encoding::Field& field = inputs.fields()[test.column];
    if (field.categorical()) test.value = stored.integer("value", 0, field.units() - 1);
    condition.tests.push_back(test);
  }
  if (condition.tests.empty()) throw Error("a stored condition tests nothing");
  condition.least = record.integer("least", condition.size() == 1 ? 1 : 0, condition.size());
  condition.most = record.integer("most", condition.least, condition.size());
  return condition;
}

Record storeCondition(const Condition& condition) {
  Record::Records tests;
  for (const auto& [column, value, negated] : condition.tests) {
    Record& test = tests.emplace_back();
    test.setNumber("column", column).setNumber("value", value).setNumber("negated", negated);
  }
  Record record;
  record.setNumber("least", condition.least).setNumber("most", condition.most);
  return record.set("tests", std::move(tests));
}

}  // namespace

RuleSet::RuleSet(const Record& record)
    : inputs(record.record("inputs")),
      targets(record.record("targets")),
      answers(record.record("answers")),
      fidelity(static_cast<float>(record.number("fidelity"))) {
  for (const Record& stored : record.records("rules")) {
    Rule& rule = rules.emplace_back();
    rule.answer = stored.integer("answer", 0, static_cast<int>(answers.rows()) - 1);
    for (const Record& condition : stored.records("conditions")) {
      rule.conditions.push_back(restoreCondition(condition, inputs));
    }
  }
  if (inputs.columns() == 0 || answers.columns() != targets.columns()) {
    throw Error("the stored answers do not fit their columns");
  }
  if (rules.empty() || !rules.back().conditions.empty()) {
    throw Error("the stored rules leave inputs without an answer");
  }
}

Record RuleSet::store() const {
  Record::Records stored;
  for (const Rule& rule : rules) {
    Record::Records conditions;
    for (const Condition& condition : rule.conditions)
      conditions.push_back(storeCondition(condition));
    stored.emplace_back().setNumber("answer", rule.answer).set("conditions", std::move(conditions));
  }
  Record record;
  record.setRecord("inputs", inputs.store()).setRecord("targets", targets.store());
  record.setRecord("answers", answers.store());
  return record.setNumber("fidelity", fidelity).set("rules", std::move(stored));
}

int RuleSet::locate(std::span<const Value> values, std::span<float> point) const {
  int misfit = -1;
  for (int column = inputs.columns() - 1; column >= 0; --column) {
    const Encoding::Field& field = inputs.fields()[column];
    const Value value = values[column];
    point[column] =
        field.categorical() ? field.categories.find(Spelling(value).text()) : value.number;
    if (field.categorical() ? point[column] < 0 : value.isWord()) misfit = column;
  }
  return misfit;
}

bool RuleSet::holds(const Condition& condition, Point point) const {
  int count = 0;
  for (const Test& test : condition.tests) count += holds(test, point);
  return count >= condition.least && count <= condition.most;
}

bool RuleSet::holds(const Rule& rule, Point point) const {
  return std::ranges::all_of(rule.conditions,
                             [&](const Condition& one) { return holds(one, point); });
}

int RuleSet::ruleFor(Point point) const {
  int number = 0;
  while (!holds(rules[number], point)) ++number;
  return number;
}

Event RuleSet::describe(const Rule& rule) const {
  Event event{"rule"};
  for (const Condition& condition : rule.conditions) {
    event.values.emplace_back(event.values.empty() ? "if" : "and");
    addCondition(event.values, *this, condition);
  }
  event.values.emplace_back(rule.conditions.empty() ? "otherwise" : "then");
  for (const Value value : answers.row(rule.answer).values()) addValue(event.values, value);
  return event;
}

std::string RuleSet::lineOf(const Rule& rule) const {
  std::string line;
  for (const auto& word : describe(rule).values) {
    const auto* text = std::get_if<std::string>(&word);
    line += line.empty() ? "" : " ";
    line += text ? *text : textOf(static_cast<float>(std::get<double>(word)));
  }
  return line;
}

}  // namespace glia
