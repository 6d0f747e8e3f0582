#pragma once

// Towell, Noordewier and Shavlik's rules for the junctions between exons (E) and introns (I).

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/rule/rules.hpp>

/// The column of the base `offset` places on from `position`. They run from -30 to 30, with no 0.
inline std::string base_column(int position, int offset = 0) {
  const int moved = position + offset + (position < 0 && position + offset >= 0 ? 1 : 0);
  return (moved > 0 ? "p+" : "p") + std::to_string(moved);
}

/// The UCI file (class, name, sequence) as 60 category columns and the class.
inline kbcc::table by_base(const kbcc::table& file) {
  kbcc::table split;
  std::vector<std::string> cells(file.rows());
  for (int i = 0; i < 60; ++i) {
    for (std::size_t r = 0; r < file.rows(); ++r)
      cells[r] = file.text(r, 2).substr(static_cast<std::size_t>(i), 1);
    split.add_column(base_column(-30, i), cells);
  }
  for (std::size_t r = 0; r < file.rows(); ++r) cells[r] = file.text(r, 0);
  return split.add_column("junction", cells);
}

/// One condition for each letter. M is A or C, R is A or G, and Y is C or T.
inline std::vector<kbcc::rule::condition> bases(int position, std::string_view letters) {
  const std::map<char, std::string> either{{'M', "AC"}, {'R', "AG"}, {'Y', "CT"}};
  std::vector<kbcc::rule::condition> each;
  for (const char letter : letters) {
    const std::string column = base_column(position, static_cast<int>(each.size()));
    const auto is = [&](char base) { return kbcc::rule::is(column, std::string(1, base)); };
    each.push_back(either.contains(letter) ? is(either.at(letter)[0]) || is(either.at(letter)[1])
                                           : is(letter));
  }
  return each;
}

inline kbcc::model<> splice_rules() {
  using kbcc::rule::all_of, kbcc::rule::at_least;
  const auto stop = [](int at) {
    return all_of(bases(at, "TAA")) || all_of(bases(at, "TAG")) || all_of(bases(at, "TGA"));
  };
  return kbcc::rules({
      {"EI", all_of(bases(-3, "MAGGTRAGT")) && !(stop(-3) || stop(-4) || stop(-5))},
      {"IE", all_of(bases(-3, "YAGG")) && at_least(6, bases(-15, "YYYYYYYYYY")) &&
                 !(stop(1) || stop(2) || stop(3))},
  });
}
