#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include <kbcc/detail/xtensor.hpp>
#include <kbcc/random.hpp>

namespace support {

struct sample {
  xt::xtensor<double, 2> x;
  xt::xtensor<double, 1> y;
};

using teacher = std::function<double(std::span<const double>, kbcc::random_generator&)>;

/// Standard normal inputs, and what `target` makes of each row.
inline sample draw(std::size_t rows, std::size_t inputs, std::uint64_t seed,
                   const teacher& target) {
  kbcc::random_generator random(seed);
  sample made{xt::xtensor<double, 2>::from_shape({rows, inputs}),
              xt::xtensor<double, 1>::from_shape({rows})};
  for (double& x : made.x.storage()) x = random.normal();
  for (std::size_t r = 0; r < rows; ++r)
    made.y(r) = target({made.x.data() + r * inputs, inputs}, random);
  return made;
}

}  // namespace support
