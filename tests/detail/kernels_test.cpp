// Bundle: kernels unoptimized

#include <array>
#include <cstddef>
#include <list>

#include <kbcc/detail/buffer.hpp>
#include <kbcc/detail/finite.hpp>
#include <kbcc/detail/order.hpp>
#include <kbcc/detail/products.hpp>

#include "support/numbers.hpp"

namespace {

/// Random numbers in a tile, or with no rows given in a packed row, and NaN all around them.
template <kbcc::real Real>
struct poisoned {
  kbcc::detail::buffer<Real> memory;
  kbcc::tile<Real> tile;

  poisoned(std::size_t columns, std::size_t rows, kbcc::random_generator& random) {
    const std::size_t stride = rows == 0 ? 1 : kbcc::detail::stride_for(rows);
    memory.assign(columns * stride + 16, support::not_a_number<Real>);
    tile = {memory.data(), stride, columns, std::max<std::size_t>(rows, 1)};
    for (std::size_t c = 0; c < columns; ++c)
      for (std::size_t r = 0; r < tile.rows; ++r) tile(r, c) = static_cast<Real>(random.within(1));
  }
  poisoned(const poisoned& other) : memory(other.memory), tile(other.tile) {
    tile.data = memory.data();
  }
};

/// A random layer's operands.
template <kbcc::real Real>
struct operands {
  kbcc::instruction_set set;
  kbcc::detail::affine_shape shape;
  kbcc::detail::buffer<Real> parameters;
  poisoned<Real> in;
  poisoned<Real> net;

  [[nodiscard]] kbcc::detail::affine<const Real> map() const { return shape.at(parameters.data()); }
};

/// Every fourth shape is a packed row.
template <kbcc::real Real>
void on_random_shapes(void (*check)(operands<Real>&)) {
  for (const kbcc::instruction_set set : support::instruction_sets()) {
    kbcc::random_generator random(7);
    for (std::size_t trial = 0; trial < 40; ++trial) {
      const std::size_t rows = trial % 4 == 0 ? 0 : 1 + random.below(trial % 4 == 1 ? 256 : 40);
      const kbcc::detail::affine_shape shape{1 + random.below(75), 1 + random.below(40)};
      INFO(kbcc::to_string(set).data(), ": ", rows, " x ", shape.reads, " x ", shape.width);
      operands<Real> job{set,
                         shape,
                         kbcc::detail::buffer<Real>(shape.size()),
                         {shape.reads, rows, random},
                         {shape.width, rows, random}};
      kbcc::detail::randomize(shape.at(job.parameters.data()), random, 1);
      check(job);
    }
  }
}

}  // namespace

TEST_CASE_TEMPLATE("the forward product", Real, float, double) {
  on_random_shapes<Real>([](operands<Real>& job) {
    kbcc::detail::multiply_forward(job.set, job.map(), job.in.tile, job.net.tile);
    for (std::size_t r = 0; r < job.in.tile.rows; ++r) {
      for (std::size_t k = 0; k < job.shape.width; ++k) {
        double sum = job.map().offsets[k];
        for (std::size_t i = 0; i < job.shape.reads; ++i)
          sum += job.map().weights(i, k) * job.in.tile(r, i);
        support::check_close(job.net.tile(r, k), sum, support::rounding<Real>);
      }
    }
  });
}

TEST_CASE_TEMPLATE("the backward product adds to the seeds", Real, float, double) {
  on_random_shapes<Real>([](operands<Real>& job) {
    const poisoned<Real> before = job.in;
    kbcc::detail::multiply_backward(job.set, job.map().weights, job.net.tile, job.in.tile);
    for (std::size_t r = 0; r < job.in.tile.rows; ++r) {
      for (std::size_t i = 0; i < job.shape.reads; ++i) {
        double sum = before.tile(r, i);
        for (std::size_t k = 0; k < job.shape.width; ++k)
          sum += job.map().weights(i, k) * job.net.tile(r, k);
        support::check_close(job.in.tile(r, i), sum, support::rounding<Real>);
      }
    }
  });
}

TEST_CASE_TEMPLATE("a tile adds to the gradient, and a packed row sets it", Real, float, double) {
  on_random_shapes<Real>([](operands<Real>& job) {
    kbcc::detail::buffer<Real> sums = job.parameters;
    kbcc::detail::add_gradient(job.set, job.shape.at(sums.data()), job.in.tile, job.net.tile);

    std::vector<double> wanted(sums.size());  // the padding stays 0
    if (!job.in.tile.is_packed_row()) wanted.assign(job.parameters.begin(), job.parameters.end());
    const kbcc::detail::affine<double> gradient = job.shape.at(wanted.data());
    for (std::size_t r = 0; r < job.in.tile.rows; ++r) {
      for (std::size_t k = 0; k < job.shape.width; ++k) {
        gradient.offsets[k] += job.net.tile(r, k);
        for (std::size_t i = 0; i < job.shape.reads; ++i)
          gradient.weights(i, k) += job.net.tile(r, k) * job.in.tile(r, i);
      }
    }
    for (std::size_t i = 0; i < sums.size(); ++i)
      support::check_close(sums[i], wanted[i], support::rounding<Real>);
  });
}

TEST_CASE_TEMPLATE("elementwise kernels write within their tile alone", Real, float, double) {
  on_random_shapes<Real>([](operands<Real>& job) {
    const poisoned<Real> x = job.in;
    const kbcc::tile<Real> y = job.in.tile;
    kbcc::detail::scale(job.set, y, Real{3});
    kbcc::detail::multiply(job.set, y, x.tile);
    kbcc::detail::add_scaled(job.set, y, x.tile, Real{-2});
    for (std::size_t c = 0; c < y.columns; ++c)
      for (std::size_t r = 0; r < y.rows; ++r)
        support::check_close(y(r, c), (3 * x.tile(r, c) - 2) * x.tile(r, c),
                             support::rounding<Real>);

    kbcc::elementwise(job.set, [](auto& value) { value = 7; }, y);
    CHECK(static_cast<std::size_t>(std::ranges::count(job.in.memory, 7)) == y.rows * y.columns);
  });
}

TEST_CASE_TEMPLATE("totals leave out the padding", Real, float, double) {
  on_random_shapes<Real>([](operands<Real>& job) {
    const kbcc::tile<const Real> x = job.in.tile;
    const auto terms = []<kbcc::number T>(const T& value) {
      return std::array{value * value, T(1)};
    };
    const std::array<Real, 2> sums = kbcc::totals<2>(job.set, terms, x);
    double squares = 0;
    for (std::size_t c = 0; c < x.columns; ++c)
      for (std::size_t r = 0; r < x.rows; ++r) squares += x(r, c) * x(r, c);
    support::check_close(sums[0], squares, support::rounding<Real>);
    CHECK(sums[1] == static_cast<Real>(x.rows * x.columns));
  });
}

TEST_CASE_TEMPLATE("rows turn into a tile and back, within their own memory", Real, float, double) {
  on_random_shapes<Real>([](operands<Real>& job) {
    const kbcc::tile<Real> x = job.in.tile;
    const std::size_t count = x.rows * x.columns;
    std::vector<Real> rows(count + 16, 7);
    kbcc::detail::tile_to_rows(x, rows.data(), job.set);
    CHECK(std::ranges::count(rows, 7) == 16);
    rows.resize(count);
    rows.shrink_to_fit();  // so that a sanitizer sees any read past the end

    poisoned<Real> back = job.in;
    std::ranges::fill(back.memory, 7);
    kbcc::detail::rows_to_tile(rows.data(), back.tile, job.set);
    std::size_t wrong = 0;
    for (std::size_t r = 0; r < x.rows; ++r)
      for (std::size_t c = 0; c < x.columns; ++c)
        wrong += rows[r * x.columns + c] != x(r, c) || back.tile(r, c) != x(r, c);
    CHECK(wrong == 0);
    CHECK(back.memory[x.columns * x.stride] == 7);
  });
}

TEST_CASE("indices sort as a stable sort has them") {
  kbcc::random_generator random(3);
  for (std::size_t count = 0; count < 70; ++count) {
    const auto before = [](std::size_t a, std::size_t b) { return a % 7 < b % 7; };
    std::vector<std::size_t> ours = random.permutation(count);
    std::list<std::size_t> standard(ours.begin(), ours.end());
    kbcc::detail::sort_indices(ours, before);
    standard.sort(before);
    CHECK(std::ranges::equal(ours, standard));
  }
}
