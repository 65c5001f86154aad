// The formats behind table_file.h. Each throws an Error for what it cannot read.
#pragma once

#include "core/formats/table_file.h"

namespace glia {

// Also tabs, semicolons, spaces and Pd's text files. Picks the columns that the options ask for.
TableReading decodeCsv(std::string_view text, const TableOptions& options);
std::string encodeCsv(const Table& table, char separator);

bool isIdx(std::string_view bytes);
// A row for each item, without targets. A list of whole numbers is a column of labels.
Table decodeIdx(std::string_view bytes);

bool isFlucoma(std::string_view text);
// A data set or a label set, in the order of its identifiers.
Table decodeFlucoma(std::string_view text, std::vector<std::string>& identifiers);

constexpr int maxImageSide = 8192;
bool isImagePath(const std::string& path);
// Grey values 0..255, row by row, labelled by the subfolder of `folder` that each file is in.
TableReading readImages(const std::string& folder, const std::vector<std::string>& files,
                        const TableOptions& options);

}  // namespace glia
