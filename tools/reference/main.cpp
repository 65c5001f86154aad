// Writes the objects' reference from their tables, into each help patch's [pd reference] and
// docs/reference.md. `glia_reference <checkout> --check` only says whether they are up to date.
#include <algorithm>
#include <cstdio>

#include "core/formats/file.h"
#include "externals/objects/catalog.h"
#include "externals/objects/shared/network_object.h"

namespace glia::pd {
namespace {

std::string joined(std::string_view first, std::string_view second) {
  return formatted("{}{}{}", first, second.empty() ? "" : " ", second);
}

std::string withEscapes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

// In a patch, a comma or a semicolon is a word of its own.
std::string asComment(std::string_view text) {
  std::string comment;
  for (const char letter : text) {
    const bool standsAlone = letter == ',' || letter == ';';
    comment += standsAlone ? formatted(" \\{}", letter) : withEscapes({&letter, 1}, "$");
  }
  return comment;
}

struct Row {
  std::string form;
  std::string summary;
  bool operator==(const Row&) const = default;
};

struct Section {
  std::string_view title;
  std::vector<Row> rows;
};

std::vector<Section> sectionsOf(const MessageTable& table) {
  std::vector<Section> sections{
      {"Message"}, {"Setting (flag or message)"}, {"Left outlet"}, {"Right outlet"}};
  for (const Message& message : table.messages) {
    sections[message.isSetting ? 1 : 0].rows.push_back(
        {joined(message.name, message.usage), std::string(message.summary)});
  }
  for (const Output& output : table.outputs) {
    sections[output.outlet == Output::result ? 2 : 3].rows.push_back(
        {std::string(output.form), std::string(output.summary)});
  }
  return sections;
}

class ReferenceWindow {
 public:
  explicit ReferenceWindow(const ObjectClass& type) {
    add({formatted("[{}]", joined(type.name, type.arguments)), std::string(type.summary)});
    add({"-k", "Keep its contents in the patch."});
    for (const Section& section : sectionsOf(type.table)) {
      if (section.rows.empty()) continue;
      boxes_ += formatted("#X obj 8 {} cnv 1 {} 22 empty empty {} 8 11 0 13 #e0e0e0 #000000 0;\n",
                          y_ + 4, width - 30, withEscapes(section.title, " "));
      y_ += 32;
      for (const Row& row : section.rows) add(row);
    }
  }

  std::string text() const {
    return formatted("#N canvas 120 60 {} {} reference 0;\n{}", width, std::min(y_ + 10, 720),
                     boxes_);
  }

 private:
  static constexpr int width = 790;

  void add(const Row& row) {
    const int formLines = comment(12, row.form, 40);
    y_ += 6 + 16 * std::max(formLines, comment(305, row.summary, 64));
  }

  // Returns the number of lines, which Pd breaks at the last space that fits.
  int comment(int x, std::string_view text, size_t columns) {
    boxes_ += formatted("#X text {} {} {}, f {};\n", x, y_, asComment(text), columns);
    int lines = 1 + static_cast<int>(std::count(text.begin(), text.end(), ';'));
    for (; text.size() > columns; ++lines)
      text.remove_prefix(std::min(text.rfind(' ', columns - 1), columns - 1) + 1);
    return lines;
  }

  std::string boxes_;
  int y_ = 10;
};

std::string withReference(std::string_view help, const ObjectClass& type) {
  const size_t title = help.find(" reference 0;");
  if (title == std::string::npos) throw Error("it has no [pd reference]");
  return formatted("{}{}{}", help.substr(0, help.rfind("#N canvas", title)),
                   ReferenceWindow(type).text(), help.substr(help.find("#X restore", title)));
}

// Leaves out the rows of `shared`, which the page gives once.
std::string tablesOf(const MessageTable& table, const MessageTable& shared) {
  std::string page;
  auto sections = sectionsOf(table);
  const auto given = sectionsOf(shared);
  for (size_t index = 0; index < sections.size(); ++index) {
    auto& rows = sections[index].rows;
    for (const Row& row : given[index].rows) std::erase(rows, row);
    if (!rows.empty()) page += formatted("\n| {} | |\n|---|---|\n", sections[index].title);
    for (const Row& row : rows) {
      page +=
          formatted("| `{}` | {} |\n", withEscapes(row.form, "|"), withEscapes(row.summary, "|<*"));
    }
  }
  return page;
}

std::string page() {
  struct Group {
    std::string_view title;
    std::string_view telltale;  // a message that only this group has
    MessageTable table;
  };
  const std::vector<Group> groups{{"Every object", "name", objectMessages()},
                                  {"Training settings", "learnrate", LearningObject::messages()},
                                  {"Every network", "trainer", NetworkObject::messages()}};
  std::string text =
      "# Object reference\n\nGenerated from the objects' message tables: after changing one, run\n"
      "`cmake --build build --target reference`.\n\n"
      "Results leave on the left and status on the right. Every setting is also a flag (`-seed "
      "3`).\n"
      "`-k` keeps an object's contents in the patch.\n";
  MessageTable before;
  for (const Group& group : groups) {
    text += formatted("\n## {}\n{}", group.title, tablesOf(group.table, before));
    before = group.table;
  }
  for (const ObjectClass& type : catalog()) {
    const auto& messages = type.table.messages;
    std::string takes;
    for (const Group& group : groups) {
      const auto marks = [&](const Message& message) { return message.name == group.telltale; };
      if (std::none_of(messages.begin(), messages.end(), marks)) continue;
      takes += formatted("{}*{}*", takes.empty() ? "" : ", ", group.title);
    }
    text += formatted("\n## {}\n\n`[{}]`: {}. See also {}.\n{}", type.name,
                      joined(type.name, type.arguments), type.summary, takes,
                      tablesOf(type.table, groups.back().table));
  }
  return text;
}

void update(const std::string& checkout, bool checkOnly) {
  const auto put = [&](const std::string& path, const std::string& text) {
    if (!checkOnly) return writeFile(path, text);
    if (readFile(path) != text)
      throw Error("{} is out of date: build the target `reference`", path);
  };
  put(checkout + "/docs/reference.md", page());
  for (const ObjectClass& type : catalog()) {
    const std::string path = formatted("{}/help/{}-help.pd", checkout, type.name);
    put(path, parseFile(path, [&](std::string_view help) { return withReference(help, type); }));
  }
}

}  // namespace
}  // namespace glia::pd

int main(int count, char** words) try {
  glia::pd::update(count > 1 ? words[1] : ".", count > 2);
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
