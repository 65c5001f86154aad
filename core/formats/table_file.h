// Tables from files and folders, and back to CSV. Worker threads only. docs/tables.md has the
// formats: CSV and TSV, Pd's text files, FluCoMa's JSON, IDX, any of them gzipped, and images.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/data/column_choice.h"
#include "core/data/encoding.h"
#include "core/names.h"

namespace glia {

enum class Decimal { automatic, point, comma };
constexpr auto namesOf(Decimal) { return names("auto", "point", "comma"); }

struct TableOptions {
  ColumnChoice choice;
  // Columns to take for categories even where they hold numbers.
  std::vector<std::string> categories;
  // The columns of the table or model that the rows are meant for. A file that has these names is
  // put in their order, and its other columns are left out.
  std::vector<Column> like;
  int likeInputs = 0;
  // These two settle what a file leaves ambiguous.
  std::optional<bool> header;
  Decimal decimal = Decimal::automatic;
  // Images are brought to this size, or with 0 to that of the first.
  int imageWidth = 0;
  int imageHeight = 0;

  void arrangeLike(const Table& table) {
    like = table.allColumns();
    likeInputs = table.inputs();
  }
  void arrangeLike(const Encoding& inputs, const Encoding& targets = {}) {
    like = columnsOf(inputs, targets);
    likeInputs = inputs.columns();
  }
};

struct TableReading {
  // Notes a row or a file that was left out. Past a few, they are only counted.
  void leaveOut(std::string reason);

  Table table;
  std::vector<std::string> problems;  // a line each
  size_t leftOut = 0;
};

// Throws an Error where no row can be read, or where it would have to guess. The last column is
// the target, unless the options choose.
TableReading readTable(const std::string& path, const TableOptions& options = {});
// Inputs from one file and targets from another, as FluCoMa and IDX keep them.
TableReading readTable(const std::string& inputsPath, const std::string& targetsPath,
                       const TableOptions& options = {});

// Writes tabs for .tsv, and otherwise commas.
void writeTable(const std::string& path, const Table& table);

}  // namespace glia
