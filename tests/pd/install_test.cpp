// Glia as users meet it: installed, in Pd itself, and in folders with any name.
#include <algorithm>
#include <array>
#include <sstream>

#include "core/formats/file.h"
#include "tests/support/checks.h"
#include "tests/support/program.h"

using namespace glia;
using namespace glia::test;

BOOST_AUTO_TEST_SUITE(install)

namespace {

// A new user, who has run `cmake --install build --prefix ~/.local`.
struct Home {
  Home() {
    BOOST_REQUIRE(
        run({"cmake", "--install", buildFolder(), "--prefix", folder / ".local"}).status == 0);
  }

  ScratchFolder folder;
  std::filesystem::path package = folder / ".local/lib/pd/extra/glia";
};

// The last word of each line that `readelf` gives for the external, and that has `mark` in it.
std::vector<std::string> listedByReadelf(const char* option, std::string_view mark) {
  std::vector<std::string> words;
  for (const std::string& file : filesBelow(buildFolder() / "glia")) {
    if (extensionOf(file) != ".so") continue;
    std::istringstream lines(run({"readelf", "--wide", option, file}).output);
    for (std::string line; std::getline(lines, line);) {
      if (contains(line, mark)) words.push_back(line.substr(line.rfind(' ') + 1));
    }
  }
  BOOST_REQUIRE(!words.empty());
  return words;
}

}  // namespace

BOOST_FIXTURE_TEST_CASE(every_help_patch_opens_where_it_is_installed, Home) {
  std::vector<std::string> patches{package / "glia-overview.pd"};
  for (const std::string& file : filesBelow(package)) {
    if (file.ends_with("-help.pd")) patches.push_back(file);
  }
  BOOST_TEST(patches.size() > 25U);
  patches.push_back(folder.write("quit.pd", scriptPatch({}, {}, 10)));
  const Run pd = runPd(patches, folder.path());
  BOOST_TEST(pd.status == 0);
  BOOST_TEST(!contains(pd.errors, "error"), pd.errors);
  BOOST_TEST(!contains(pd.errors, "couldn't create"), pd.errors);
}

BOOST_FIXTURE_TEST_CASE(it_learns_a_folder_and_plays_where_it_is_installed, Home) {
  std::filesystem::copy(package / "tunes", folder / "songs");
  const std::string patch =
      scriptPatch({"glia.midi -name songs", "glia.music -name band -epochs 1"},
                  {"glia.songs read songs, wait", "glia.band data songs, wait, play"}, 4000);
  const Run pd = runPd({folder.write("learn.pd", patch)}, folder.path());
  BOOST_TEST(contains(pd.errors, "done train"));
  BOOST_TEST(contains(pd.errors, "bar 2"));
  BOOST_TEST(!contains(pd.errors, "error"), pd.errors);
}

BOOST_AUTO_TEST_CASE(a_model_is_written_beside_its_patch_and_answers_alike_in_a_fresh_pd) {
  const ScratchFolder folder;
  const auto inFreshPd = [&](const std::string& messages) {
    const std::string patch = scriptPatch({"glia.mlp -name net"}, {"glia.net " + messages});
    return runPd({folder.write("My Sét/test.pd", patch)}).errors;
  };
  const std::string ask = "wait, info, list 0.1, list 0.5, list 0.9";
  const std::string trained =
      inFreshPd("task classify, add 0 3, add 1 7, train, write m.glia, " + ask);
  BOOST_TEST(isFile(folder / "My Sét/m.glia"));
  const std::string read = inFreshPd("read m.glia, " + ask);
  BOOST_TEST(contains(read, "labels 3 7"));
  BOOST_TEST(read.substr(read.find("layers")) == trained.substr(trained.find("layers")));
  BOOST_TEST(contains(inFreshPd("read m.glia, write missing/m.glia, wait"),
                      "My Sét/missing/m.glia: cannot write"));
}

BOOST_AUTO_TEST_CASE(the_external_needs_only_the_runtimes_and_suits_every_host) {
  for (const std::string& library : listedByReadelf("--dynamic", "(NEEDED)")) {
    const auto isIt = [&](const char* runtime) { return library.starts_with(runtime); };
    BOOST_TEST(std::ranges::any_of(
                   std::array{"[libc.", "[libm.", "[libstdc++.", "[libgcc_s.", "[ld-linux"}, isIt),
               library);
  }
  // Pd's static symbols are not there in a libpd of several instances.
  for (const std::string& symbol : listedByReadelf("--dyn-syms", " UND ")) {
    BOOST_TEST((!symbol.starts_with("s_") && symbol != "pd_this" && symbol != "pd_maininstance"),
               symbol);
  }
  // Pd shares what one external exports with all the others.
  const auto undefined = listedByReadelf("--dyn-syms", " UND ");
  for (const std::string& symbol : listedByReadelf("--dyn-syms", " GLOBAL ")) {
    BOOST_TEST((symbol == "glia_setup" || std::ranges::count(undefined, symbol) > 0), symbol);
  }
}

BOOST_AUTO_TEST_SUITE_END()
