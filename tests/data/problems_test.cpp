// Bundle: core

#include <set>

#include <kbcc/data/problems.hpp>

#include "support/errors.hpp"
#include "support/numbers.hpp"

TEST_CASE("parity holds each pattern once, on where an odd number of inputs are") {
  const auto data = kbcc::parity<double>(4, 1);
  std::set<std::vector<double>> patterns;
  for (std::size_t r = 0; r < data.rows(); ++r) {
    const double* x = &data.inputs(r, 0);
    patterns.emplace(x, x + 4);
    CHECK(data.targets(r, 0) == -0.5 * x[0] * x[1] * x[2] * x[3]);
  }
  CHECK(patterns.size() == 16);
  support::check_error([] { return kbcc::parity(0); }, {"bits", "got 0"});
}

TEST_CASE("neighbouring squares of a chessboard differ") {
  const auto data = kbcc::chessboard<double>(4);
  std::size_t neighbours = 0;
  for (std::size_t a = 0; a < data.rows(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (std::hypot(data.inputs(a, 0) - data.inputs(b, 0),
                     data.inputs(a, 1) - data.inputs(b, 1)) != 1)
        continue;
      ++neighbours;
      CHECK(data.targets(a, 0) == -data.targets(b, 0));
    }
  }
  CHECK(neighbours == 24);
  CHECK(data.inputs(0, 0) == -1.5);
}

TEST_CASE("the two spirals are Fahlman's") {
  const auto data = kbcc::two_spirals<double>();
  REQUIRE(data.rows() == 194);
  support::check_close(data.inputs(0, 1), 6.5, 1e-12);
  support::check_close(data.inputs(16, 0), 6, 1e-12);  // a quarter turn on
  support::check_close(data.inputs(193, 1), -0.5, 1e-12);
  CHECK(data.targets(0, 0) == 0.5);
  CHECK(data.targets(193, 0) == -0.5);
}
