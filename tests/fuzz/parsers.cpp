// What must hold for whatever a parser accepts.
#include "tests/fuzz/parsers.h"

#include <boost/crc.hpp>
#include <cmath>

#include "core/data/corpus.h"
#include "core/formats/amplifier_file.h"
#include "core/formats/file.h"
#include "core/formats/gzip.h"
#include "core/formats/midi_file.h"
#include "core/formats/model_file.h"
#include "core/formats/tables/readers.h"
#include "core/learning/rules/rule_set.h"
#include "core/music/tokens.h"
#include "core/networks/boltzmann.h"
#include "core/networks/circuit.h"
#include "core/networks/hopfield.h"
#include "core/networks/perceptron.h"
#include "core/networks/rnn.h"
#include "tests/support/files.h"
#include "tests/support/packing.h"

namespace glia::test {
namespace {

using namespace std::string_literals;

void must(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

void parseMidi(std::string_view bytes) {
  const Piece piece = decodeMidi(bytes).piece;
  for (const Note& note : piece.notes) {
    must(std::isfinite(note.second + note.seconds) && note.second >= 0 && note.seconds >= 0,
         "a note has a time and a length");
  }
  must(tokenize(piece).size() <= piece.notes.size(), "the model sees no more notes than there are");
  must(decodeMidi(encodeMidi(piece)).piece.notes.size() == piece.notes.size(),
       "writing keeps every note");
}

void checkTable(const Table& table) {
  const std::string stored = encodeRecord(table.store());
  try {
    must(encodeRecord(Table(decodeRecord(stored)).store()) == stored, "a table is kept exactly");
  } catch (const Error& error) {
    must(false, error.what());
  }
}

void parseCsv(std::string_view bytes) { checkTable(decodeCsv(bytes, {}).table); }

void parseIdx(std::string_view bytes) {
  if (isIdx(bytes)) checkTable(decodeIdx(bytes));
}

void parseFlucoma(std::string_view bytes) {
  std::vector<std::string> identifiers;
  checkTable(decodeFlucoma(bytes, identifiers));
}

void parseAmplifier(std::string_view bytes) { decodeAmplifier(bytes).signalModel(); }

template <typename Kind>
void restoreAs(const Record& model) {
  if (model.text("kind") != Kind::kindName) return;
  Kind network = *networkIn<Kind>(model);
  const std::string stored = encodeRecord(network.store());
  must(encodeRecord(Kind(network.store()).store()) == stored, "a network is kept exactly");
  if constexpr (std::is_base_of_v<Network, Kind>) network.injure({.damage = 0.5F});
}

void parseModel(std::string_view bytes) {
  const Record model = decodeRecord(withNewChecksum(bytes));
  if (model.has("settings")) TrainingSettings::restore(model.record("settings"));
  restoreAs<Perceptron>(model);
  restoreAs<Mlp>(model);
  restoreAs<Circuit>(model);
  restoreAs<Rnn>(model);
  restoreAs<Hopfield>(model);
  restoreAs<Boltzmann>(model);
  restoreAs<RuleSet>(model);
}

void parseGzip(std::string_view bytes) {
  must(gunzip(bytes).size() <= maxUnpackedBytes(bytes.size()), "it unpacks within its limit");
}

// What -k keeps of a [glia.data] and of a [glia.midi].
void parseKeptSource(std::string_view bytes) {
  const Record kept = decodeRecord(withNewChecksum(bytes));
  if (kept.has("cells")) return checkTable(Table(kept));
  const Piece piece = Corpus(kept).joined();
  must(tokenize(piece).size() == piece.notes.size(), "the model sees every kept note");
}

std::vector<std::string> smallModels() {
  std::vector<std::string> models;
  for (const std::string& path : filesBelow((sourceFolder() / "tests/fixtures").string())) {
    if (extensionOf(path) == ".glia" && !path.ends_with("music.glia"))
      models.push_back(readFile(path));
  }
  return models;
}

}  // namespace

std::string withNewChecksum(std::string_view bytes) {
  std::string checked(bytes.substr(0, bytes.size() - std::min<size_t>(bytes.size(), 4)));
  boost::crc_32_type crc;
  crc.process_bytes(checked.data(), checked.size());
  const uint32_t sum = crc.checksum();
  return checked.append(reinterpret_cast<const char*>(&sum), sizeof sum);
}

std::vector<Parser> parsers() {
  const std::string midi =
      "MThd\0\0\0\6\0\1\0\1\0\x60MTrk\0\0\0\x25\0\xFF\x51\3\7\xA1\x20\0\xFF\x58\4\3\2\x18\x08"
      "\0\xB0\x40\x7F\0\x90\x3C\x40\x60\x3C\0\0\x3E\x40\x60\x80\x3E\0\0\xFF\x2F\0"s;
  return {
      {"midi", parseMidi, {midi}},
      {"csv",
       parseCsv,
       {"x,y,label\r\n1,2.5,\"a, b\"\r\n-3,4e2,c\r\n", "Title\n\nx;y\n1,5;2\n# sequence\n3,25;4\n",
        "0 1 a\\ b;\n1 0 c;\n"}},
      {"idx", parseIdx, {"\0\0\x08\2\0\0\0\2\0\0\0\3abcdef"s, "\0\0\x0D\1\0\0\0\1\x3F\x80\0\0"s}},
      {"flucoma",
       parseFlucoma,
       {R"({"cols":2,"data":{"a":[1,2],"b":[3,4.5]}})",
        R"({"cols":1,"data":{"a":["x"],"b":["y"]}})"}},
      {"amplifier",
       parseAmplifier,
       {R"({"architecture":"LSTM","config":{"num_layers":1,"input_size":1,"hidden_size":1},
            "sample_rate":48000,"weights":[1,2,3,4,5,6,7,8,1,2,3,4,0,0,1,0]})",
        R"({"in_shape":[null,null,1],"layers":[
            {"type":"gru","activation":"tanh","shape":[null,null,1],"weights":[[[1,2,3]],[[1,2,3]],[[0,0,0],[0,0,0]]]},
            {"type":"dense","activation":"","shape":[null,null,1],"weights":[[[1]],[0]]}]})",
        R"({"model_data":{"model":"SimpleRNN","input_size":1,"skip":1,"output_size":1,"unit_type":"LSTM",
            "num_layers":1,"hidden_size":1},"state_dict":{"rec.weight_ih_l0":[[1],[2],[3],[4]],
            "rec.weight_hh_l0":[[1],[2],[3],[4]],"rec.bias_ih_l0":[0,0,0,0],"rec.bias_hh_l0":[0,0,0,0],
            "lin.weight":[[1]],"lin.bias":[0]}})"}},
      {"model", parseModel, smallModels()},
      {"kept",
       parseKeptSource,
       {encodeRecord(decodeCsv("x,y\n1,a\n2,b\n", {}).table.store()),
        encodeRecord(Corpus(std::vector{decodeMidi(midi).piece}).store())}},
      {"gzip", parseGzip, {gzipped("1,2\n1,2\n1,2\n") + gzipped("3,4\n")}},
  };
}

}  // namespace glia::test
