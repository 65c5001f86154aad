// Rules as a vanilla abstraction: a subpatch for each, which answers or passes the list on.
#include "core/formats/file.h"
#include "core/formats/model_file.h"
#include "core/formats/patch_file.h"
#include "core/formats/patches/canvas.h"

namespace glia {
namespace {

constexpr int commentWidth = 70;

// Room for any box that holds one of these values.
int spacingFor(size_t longestValue) {
  return (static_cast<int>(longestValue) + 14) * characterWidth;
}

// As [expr] takes it, with an inlet for each test.
std::string expressionOf(const Rule& rule) {
  std::string expression = "expr";
  int inlet = 0;
  for (const Condition& condition : rule.conditions) {
    expression += inlet > 0 ? " && " : " ";
    std::string sum = formatted("$f{}", ++inlet);
    for (int more = 1; more < condition.size(); ++more) sum += formatted(" + $f{}", ++inlet);
    expression +=
        condition.size() == 1               ? sum
        : condition.least == condition.most ? formatted("{} == {}", sum, condition.most)
        : condition.least == 0              ? formatted("{} <= {}", sum, condition.most)
        : condition.most == condition.size()
            ? formatted("{} >= {}", sum, condition.least)
            : formatted("abs({} - {}) <= {}", sum, (condition.least + condition.most) / 2.0,
                        (condition.most - condition.least) / 2.0);
  }
  return expression;
}

// Takes the list from an outlet of `order`, and gives 1 or 0 to an inlet of `to`. Returns its
// width.
int addTest(Canvas& canvas, Place place, const RuleSet& rules, const Test& test, int order, int to,
            int number) {
  const Encoding::Field& field = rules.inputs.fields()[test.column];
  const int item = canvas.columnBox(place, test.column);
  canvas.connect(order, number, item);
  place.y += boxStep;
  if (!field.categorical()) {
    const int compare = canvas.object(place, (test.negated ? "<= " : "> ") + textOf(test.value));
    canvas.connect(canvas.chain({item, compare}), 0, to, number);
    return spacingFor(2);
  }
  const std::string& category = field.categories[static_cast<int>(test.value)];
  const int select = canvas.chain({item, canvas.matchBox(place, valueOf(category))});
  canvas.addChoice({place.x, place.y + boxStep}, select, test.negated ? "0" : "1",
                   test.negated ? "1" : "0", to, number);
  return spacingFor(category.size());
}

// From a bang at `trigger` to the left outlet.
void addAnswer(Canvas& canvas, int top, const Row& answer, int trigger) {
  const int order = canvas.object({margin, top}, "t" + repeated(" b", answer.size()));
  canvas.connect(trigger, 0, order);
  size_t longest = 0;
  for (const Value value : answer.values()) longest = std::max(longest, textOf(value).size());
  const int spacing = spacingFor(longest);
  top += lineHeight * linesOf(repeated(" b", answer.size()), 60);
  std::vector<int> values;
  for (int at = 0; at < answer.size(); ++at) {
    values.push_back(canvas.valueBox({margin + at * spacing, top + boxStep}, answer[at]));
    canvas.connect(order, at, values.back());
  }
  canvas.chain({canvas.join({margin, top + 2 * boxStep}, values, spacing),
                canvas.object({margin, top + 3 * boxStep}, "outlet")});
}

Canvas canvasOf(const RuleSet& rules, const Rule& rule) {
  Canvas canvas;
  int top = margin + canvas.comment({margin, margin}, rules.lineOf(rule), commentWidth) + margin;
  const int inlet = canvas.object({margin, top}, "inlet");
  if (rule.conditions.empty()) {
    addAnswer(canvas, top + boxStep, rules.answers.row(rule.answer), inlet);
    return canvas;
  }
  int tests = 0;
  for (const Condition& condition : rule.conditions) tests += condition.size();
  const int order = canvas.object({margin, top + boxStep}, "t" + repeated(" l", tests + 1));
  const std::string expression = expressionOf(rule);
  const int verdict =
      canvas.object({margin, top + 6 * boxStep}, expression, static_cast<int>(expression.size()));
  canvas.connect(inlet, 0, order);
  Place place{margin, top + 5 * boxStep / 2};
  int number = 0;
  for (const Condition& condition : rule.conditions) {
    for (const Test& test : condition.tests) {
      place.x += addTest(canvas, place, rules, test, order, verdict, number++);
    }
  }
  top += 7 * boxStep;
  const int holds = canvas.chain({verdict, canvas.object({margin, top}, "sel 1")});
  const int otherwise = canvas.object({place.x, top + boxStep}, "b");
  const int list = canvas.object({place.x, top + 2 * boxStep}, "list");
  const int bypass = canvas.object({place.x + 20, place.y}, "t l");
  canvas.connect(holds, 1, otherwise);
  canvas.connect(order, tests, bypass);
  canvas.connect(bypass, 0, list, 1);
  canvas.chain({otherwise, list, canvas.object({place.x, top + 3 * boxStep}, "outlet")});
  addAnswer(canvas, top + (rules.answers.columns() > 1 ? 4 : 1) * boxStep,
            rules.answers.row(rule.answer), holds);
  return canvas;
}

}  // namespace

std::string patchOf(const RuleSet& rules) {
  constexpr int rulesLeft = 100;
  Canvas canvas;
  std::string names = "The first rule that holds gives the answer. The inlet takes a list:";
  for (int column = 0; column < rules.inputs.columns(); ++column)
    names += " " + rules.inputs.nameOf(column, 'x');
  int top = margin + canvas.comment({margin, margin}, names, commentWidth + 20) + margin;
  int passed = canvas.chain({canvas.object({rulesLeft, top}, "inlet"),
                             canvas.object({rulesLeft, top + boxStep}, "list")});
  top += 2 * boxStep;
  int answers = -1;
  for (size_t at = 0; at < rules.rules.size(); ++at) {
    const Rule& rule = rules.rules[at];
    const int box =
        canvas.subpatch({rulesLeft, top}, formatted("rule-{}", at + 1), canvasOf(rules, rule));
    const int height = canvas.comment({rulesLeft + 100, top}, rules.lineOf(rule), commentWidth);
    canvas.connect(passed, at > 0 ? 1 : 0, box);
    passed = box;
    // Every answer goes down the left edge.
    const int down = canvas.object({margin, top + boxStep}, "t a");
    canvas.connect(box, 0, down);
    if (answers >= 0) canvas.connect(answers, 0, down);
    answers = down;
    top += std::max(height, lineHeight) + boxStep;
  }
  canvas.chain({answers, canvas.object({margin, top + lineHeight}, "outlet")});
  return canvas.file();
}

void writeRules(const std::string& path, const RuleSet& rules) {
  const std::string extension = extensionOf(path);
  if (extension == ".pd") return writeFile(path, patchOf(rules));
  if (extension == ".txt") {
    std::string lines;
    for (const Rule& rule : rules.rules) lines += rules.lineOf(rule) + "\n";
    return writeFile(path, lines);
  }
  Record model;
  writeFile(
      path,
      encodeRecord(model.setText("kind", RuleSet::kindName).setRecord("network", rules.store())));
}

}  // namespace glia
