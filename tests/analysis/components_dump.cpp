// Prints contributions and their principal components as JSON, for scripts/check_components.py.

#include <iostream>

#include <nlohmann/json.hpp>

#include <kbcc/analysis/contributions.hpp>
#include <kbcc/analysis/principal_components.hpp>
#include <kbcc/cascade/trainer.hpp>
#include <kbcc/data/problems.hpp>

namespace {

nlohmann::json as_json(const xt::xtensor<double, 2>& table) {
  return {{"shape", {table.shape(0), table.shape(1)}},
          {"values", std::vector(table.data(), table.data() + table.size())}};
}

void print(const char* name, const xt::xtensor<double, 2>& table) {
  for (const bool correlation : {false, true}) {
    const kbcc::components found = kbcc::principal_components(table, {.correlation = correlation});
    std::cout << nlohmann::json{{"name", name},
                                {"correlation", correlation},
                                {"table", as_json(table)},
                                {"variances", found.variances},
                                {"shares", found.shares},
                                {"loadings", as_json(found.loadings)},
                                {"scores", as_json(found.scores)}}
              << '\n';
  }
}

}  // namespace

int main() {
  const kbcc::dataset<> spirals = kbcc::two_spirals();
  kbcc::cascade_trainer<> trainer(spirals, {.max_recruits = 15});
  trainer.train();
  print("two spirals", kbcc::contributions(trainer.network(), spirals.inputs));
  print("two spirals, signed", kbcc::signed_contributions(trainer.network(), spirals));
  const auto wide =
      kbcc::layered(5, {{kbcc::unit::sigmoid{}, 40}, {kbcc::unit::sigmoid{}, 6}}, 1, 3.0);
  print("more columns than rows", kbcc::contributions(wide, kbcc::parity(5).inputs));
}
