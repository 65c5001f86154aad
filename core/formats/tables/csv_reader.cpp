// Reading the rows of a text table once its layout is known.
#include <algorithm>

#include "core/error.h"
#include "core/formats/tables/csv_layout.h"
#include "core/formats/tables/readers.h"

namespace glia {
namespace {

using namespace csv;

class RowReader {
 public:
  RowReader(std::string_view text, Layout layout)
      : layout_(std::move(layout)),
        splitter_(text, layout_.separator),
        values_(layout_.columns.size()) {
    reading_.table = Table(layout_.columns, layout_.inputs);
    size_t leading = 0;  // columns of numbers that are the first fields, in order
    while (leading < values_.size() && layout_.places[leading] == static_cast<int>(leading) &&
           !layout_.columns[leading].categorical) {
      ++leading;
    }
    numbers_.resize(leading);
    rest_.resize(layout_.width - leading);
    isText_.assign(rest_.size(), true);
    for (size_t at = leading; at < values_.size(); ++at) {
      isText_[layout_.places[at] - leading] = static_cast<char>(layout_.columns[at].categorical);
    }
  }

  TableReading read() {
    while (splitter_.next()) {
      if (splitter_.line() < layout_.firstLine) continue;
      if (splitter_.startsSequence()) reading_.table.startSequence();
      if (takeFields()) reading_.table.add(values_);
      takePlainRows();
    }
    if (reading_.table.empty()) throw Error("no row can be read; {}", reading_.problems[0]);
    // A slip of the pen costs its row. This many mean that the layout is not what it seemed.
    if (misfits_ > 3 && misfits_ * 10 > reading_.table.rows()) {
      throw Error("{}, and {} more lines do not fit", firstMisfit_, misfits_ - 1);
    }
    if (reading_.leftOut > reading_.table.rows() + 1) {
      throw Error(
          "{}, and most rows lack a value too; choose the columns with 'inputs' and 'targets'",
          reading_.problems[0]);
    }
    return std::move(reading_);
  }

 private:
  void takePlainRows() {
    const size_t leading = numbers_.size();
    while (splitter_.nextPlain(layout_.decimalMark, numbers_, isText_, rest_)) {
      for (size_t at = leading; at < values_.size(); ++at) {
        values_[at] = rest_[layout_.places[at] - leading];
      }
      reading_.table.add(numbers_, std::span(values_).subspan(leading));
    }
  }

  bool takeFields() {
    const auto& fields = splitter_.fields();
    if (std::ssize(fields) > layout_.width) {
      return misfit(formatted("{} values for {} columns", fields.size(), layout_.width));
    }
    for (int at = 0; at < std::ssize(values_); ++at) {
      const int place = layout_.places[at];
      const std::string_view field = place < std::ssize(fields) ? fields[place] : "";
      if (layout_.columns[at].categorical && !field.empty()) {
        if (!isUtf8(field)) throw notUtf8();
        values_[at] = valueOf(unguarded(field));
      } else if (const auto number = parseNumber(field, layout_.decimalMark)) {
        values_[at] = *number;
      } else if (isMissing(field)) {
        return leaveOut(formatted("no value in column {}", reading_.table.columnName(at)));
      } else {
        return misfit(formatted("'{}' in column {} is not a number", shown(field),
                                reading_.table.columnName(at)));
      }
    }
    return true;
  }

  bool leaveOut(const std::string& cause) {
    reading_.leaveOut(formatted("line {}: {}", splitter_.line(), cause));
    return false;
  }

  bool misfit(const std::string& cause) {
    if (misfits_++ == 0) firstMisfit_ = formatted("line {}: {}", splitter_.line(), cause);
    return leaveOut(cause);
  }

  static std::string_view shown(std::string_view field) {
    field = field.substr(0, std::min<size_t>(field.find_first_of("\r\n"), 60));
    return isUtf8(field) ? field : "?";
  }

  Error notUtf8() const { return Error("line {}: the text is not UTF-8", splitter_.line()); }

  Layout layout_;
  Splitter splitter_;
  TableReading reading_;
  std::vector<Value> values_;
  std::vector<float> numbers_;
  std::vector<Value> rest_;
  std::vector<char> isText_;
  size_t misfits_ = 0;
  std::string firstMisfit_;
};

}  // namespace

TableReading decodeCsv(std::string_view text, const TableOptions& options) {
  return RowReader(text, findLayout(text, options)).read();
}

}  // namespace glia
