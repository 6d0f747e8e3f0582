// Learns the men's vowels and saves that; then recruits it to learn children's from two of them.

#include <iostream>

#include <kbcc/io/json.hpp>
#include <kbcc/io/read_table.hpp>
#include <kbcc/kbcc.hpp>

#include "data_file.hpp"

int main(int argc, char** argv) {
  const kbcc::table all = kbcc::read_table(data_file(
      argc, argv,
      "Peterson and Barney's vowels (1952), as pb52 in the R package phonTools, saved as CSV"));
  const auto type = [&](std::size_t row) { return all.text(row, all.find("type")); };
  const auto speaker = [&](std::size_t row) { return all.number(row, all.find("speaker")); };
  const kbcc::table men = where(all, [&](auto r) { return type(r) == "m"; });
  const kbcc::table two_children =
      where(all, [&](auto r) { return type(r) == "c" && speaker(r) <= 63; });
  const kbcc::table other_children =
      where(all, [&](auto r) { return type(r) == "c" && speaker(r) > 63; });

  kbcc::fit_options<> options{.targets = {"vowel"},
                              .ignore = {"type", "sex", "speaker", "repetition"}};
  kbcc::save(kbcc::fit(men, options), "men.json");
  const auto alone = kbcc::fit(two_children, options);

  options.sources = {{"men", kbcc::load("men.json")}};
  const auto informed = kbcc::fit(two_children, options);

  const double with = kbcc::evaluate(informed, other_children).accuracy;
  const double without = kbcc::evaluate(alone, other_children).accuracy;
  std::cout << "Other children's vowels: " << 100 * with << "% right with the men's network, "
            << 100 * without << "% without\n";
  return informed.summary().sources[0].recruited && with > without ? 0 : 1;
}
