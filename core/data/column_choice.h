// Which columns of a table or a file are the inputs and the targets. Names match in either case.
#pragma once

#include <string>
#include <vector>

#include "core/data/table.h"

namespace glia {

// A list left empty is filled in: the target is the last column that is no input, and the inputs
// are the columns that are no target.
struct ColumnChoice {
  std::vector<std::string> inputs;
  std::vector<std::string> targets;

  bool empty() const { return inputs.empty() && targets.empty(); }
};

struct ChosenColumns {
  std::vector<int> places;
  int inputs = 0;
};

// Throws an Error for a name that is not there.
ChosenColumns chooseColumns(const std::vector<std::string>& names, const ColumnChoice& choice);
// Where the `wanted` columns are among `names`. Empty if the two share no name, which leaves their
// order to go by; an Error if they share only some.
std::vector<int> matchColumns(const std::vector<std::string>& names,
                              const std::vector<Column>& wanted);

// Whether the choice takes every column of the table, in its order.
bool takesAll(const Table& table, const ColumnChoice& choice);

// These two copy the rows if the columns change. Worker threads.
Table withChoice(const Table& table, const ColumnChoice& choice);
Table arrangedLike(const Table& table, const std::vector<Column>& wanted, int inputs);

// `table` with `rows` appended. A table without rows keeps the shape that it was given, but for
// this: one column of labels stands for any number of targets, and columns chosen by name decide.
Table joined(Table table, const Table& rows, const ColumnChoice& choice = {});

}  // namespace glia
