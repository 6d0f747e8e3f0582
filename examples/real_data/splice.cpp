// Rules as a source: imperfect textbook rules for splice junctions, refined on 100 sequences.

#include <iostream>
#include <map>

#include <kbcc/io/read_table.hpp>
#include <kbcc/kbcc.hpp>

#include "data_file.hpp"
#include "splice_rules.hpp"

namespace {

/// The same rules on the raw text, in which position -3 is at index 27 and position 1 at 30.
std::pair<bool, bool> strictly(const std::string& s) {
  const auto among = [&](std::size_t at, std::string_view letters) {
    return letters.find(s[at]) != letters.npos;
  };
  const auto stops = [&](std::size_t first) {
    int count = 0;
    for (std::size_t at = first; at < first + 3; ++at)
      for (const char* stop : {"TAA", "TAG", "TGA"}) count += s.substr(at, 3) == stop ? 1 : 0;
    return count > 0;
  };
  int pyrimidines = 0;
  for (std::size_t at = 15; at <= 24; ++at) pyrimidines += among(at, "CT") ? 1 : 0;
  return {among(27, "AC") && s.substr(28, 4) == "AGGT" && among(32, "AG") &&
              s.substr(33, 3) == "AGT" && !stops(25),
          among(27, "CT") && s.substr(28, 3) == "AGG" && pyrimidines >= 6 && !stops(30)};
}

}  // namespace

int main(int argc, char** argv) {
  const kbcc::table file = kbcc::read_table(data_file(
      argc, argv, "splice.data, of UCI's Molecular Biology (Splice-junction Gene Sequences)"));
  const kbcc::table all = by_base(file);
  const kbcc::model<> rules = splice_rules();

  const auto fired = rules.predict(all);
  std::map<std::string, int> counts;
  int disagreements = 0;
  for (std::size_t r = 0; r < all.rows(); ++r) {
    const std::pair says{fired(r, 0) > 0.5, fired(r, 1) > 0.5};
    disagreements += says == strictly(file.text(r, 2)) ? 0 : 1;
    if (says.first) ++counts["EI on " + file.text(r, 0)];
    if (says.second) ++counts["IE on " + file.text(r, 0)];
  }
  for (const auto& [what, count] : counts)
    std::cout << "The rules say " << what << " rows: " << count << '\n';
  std::cout << "Rows where the network and the plain rules differ: " << disagreements << '\n';

  const std::vector<std::size_t> order = kbcc::random_generator(1).permutation(all.rows());
  const kbcc::table train = all.select(std::span(order).first(100));
  const kbcc::table test = all.select(std::span(order).subspan(100));
  const auto informed = kbcc::fit(train, {.sources = {{"rules", rules}}});
  const double with = 1 - kbcc::evaluate(informed, test).accuracy;
  const double without = 1 - kbcc::evaluate(kbcc::fit(train, {.seed = 1}), test).accuracy;
  std::cout << "Error from 100 rows: " << 100 * with << "% with the rules, " << 100 * without
            << "% without\n";
  return disagreements == 0 && with < without ? 0 : 1;
}
