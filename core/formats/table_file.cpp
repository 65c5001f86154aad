// Telling the formats of tables apart, and putting files together.
#include "core/formats/table_file.h"

#include <algorithm>

#include "core/formats/file.h"
#include "core/formats/gzip.h"
#include "core/formats/tables/readers.h"

namespace glia {
namespace {

constexpr size_t problemsNamed = 10;

struct Decoded : TableReading {
  std::vector<std::string> identifiers;  // FluCoMa's, in the order of the rows
  bool idx = false;
  bool chosen = false;  // the options' columns have been picked already
};

Decoded decode(std::string_view bytes, const TableOptions& options) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (isIdx(bytes)) return {{decodeIdx(bytes)}, {}, true};
  if (!isFlucoma(bytes)) return {decodeCsv(bytes, options), {}, false, true};
  Decoded decoded;
  decoded.table = decodeFlucoma(bytes, decoded.identifiers);
  return decoded;
}

Decoded readOne(const std::string& path, const TableOptions& options) {
  if (isImagePath(path)) return {readImages("", {path}, options)};
  Decoded decoded = parseFile(path, [&](std::string_view bytes) {
    return isGzip(bytes) ? decode(gunzip(bytes), options) : decode(bytes, options);
  });
  for (auto& problem : decoded.problems) problem = formatted("{}: {}", path, problem);
  return decoded;
}

// MNIST's way: train-images-idx3-ubyte.gz has its labels in train-labels-idx1-ubyte.gz.
std::string labelsBeside(std::string path) {
  const size_t name = path.find_last_of("/\\") + 1;
  const size_t images = path.find("images", name);
  if (images == std::string::npos) return {};
  path.replace(images, 6, "labels");
  if (const size_t rank = path.find("idx", name); rank < path.size() - 3) path[rank + 3] = '1';
  return path;
}

void joinTargets(Decoded& inputs, const std::string& path, const TableOptions& options) {
  const Decoded targets = readOne(path, {.header = options.header, .decimal = options.decimal});
  for (const Decoded* side : {static_cast<const Decoded*>(&inputs), &targets}) {
    if (side->leftOut > 0) throw Error("{}, so the two files do not line up", side->problems[0]);
  }
  if (targets.table.rows() != inputs.table.rows()) {
    throw Error("{}: {} targets for {} rows", path, targets.table.rows(), inputs.table.rows());
  }
  if (targets.identifiers != inputs.identifiers) {
    throw Error("{}: its identifiers are not those of the inputs", path);
  }
  inputs.table = inputs.table.withTargets(targets.table);
  inputs.chosen = false;
}

TableReading finished(Decoded decoded, const std::string& path, const TableOptions& options) {
  if (!decoded.chosen) decoded.table = withChoice(decoded.table, options.choice);
  if (decoded.leftOut > decoded.problems.size()) {
    decoded.problems.push_back(
        formatted("{}: {} more were left out", path, decoded.leftOut - decoded.problems.size()));
  }
  return {std::move(decoded.table), std::move(decoded.problems), decoded.leftOut};
}

// Each file is a sequence.
Decoded readFolder(const std::string& folder, TableOptions options) {
  const auto files = filesBelow(folder);
  if (std::any_of(files.begin(), files.end(), isImagePath)) {
    return {readImages(folder, files, options)};
  }
  Decoded all;
  all.chosen = true;
  for (const auto& file : files) {
    try {
      const std::string extension = extensionOf(file);
      if (extension != ".csv" && extension != ".tsv" && extension != ".txt") {
        throw Error("{}: not a .csv, .tsv or .txt file, nor an image", file);
      }
      const TableReading one = readTable(file, options);
      if (!all.table.empty() && one.table.columns() != all.table.columns()) {
        throw Error("{}: {} columns, not {}", file, one.table.columns(), all.table.columns());
      }
      all.table.append(one.table);
      options.arrangeLike(all.table);
      for (const auto& problem : one.problems) all.leaveOut(problem);
    } catch (const Error& error) {
      all.leaveOut(error.what());
    }
  }
  if (files.empty()) throw Error("{}: the folder is empty", folder);
  if (all.table.empty()) throw Error("{}", all.problems[0]);
  return all;
}

}  // namespace

void TableReading::leaveOut(std::string reason) {
  if (++leftOut <= problemsNamed) problems.push_back(std::move(reason));
}

TableReading readTable(const std::string& path, const TableOptions& options) {
  Decoded decoded = isFolder(path) ? readFolder(path, options) : readOne(path, options);
  if (const std::string labels = labelsBeside(path); decoded.idx && !labels.empty()) {
    if (isFile(labels)) joinTargets(decoded, labels, options);
  }
  return finished(std::move(decoded), path, options);
}

TableReading readTable(const std::string& inputsPath, const std::string& targetsPath,
                       const TableOptions& options) {
  Decoded decoded = readOne(inputsPath, {.header = options.header, .decimal = options.decimal});
  joinTargets(decoded, targetsPath, options);
  return finished(std::move(decoded), inputsPath, options);
}

void writeTable(const std::string& path, const Table& table) {
  if (table.empty()) throw Error("{}: there are no rows to write", path);
  writeFile(path, encodeCsv(table, extensionOf(path) == ".tsv" ? '\t' : ','));
}

}  // namespace glia
