#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include <kbcc/data/encode_row.hpp>
#include <kbcc/detail/transpose.hpp>

namespace kbcc::detail {

/// A model's `encode_row`, made fast where every column is one plain number. It then checks
/// nothing, since the network refuses whatever is not finite. It scales in double, as a centre may
/// be far larger than the spread, and in fixed runs, which -O2 turns into vectors. The few values
/// that lie beyond their bounds are worked out again, one by one.
template <real Real>
class number_encoder {
 public:
  explicit number_encoder(const encoding& how) {
    constexpr double largest = std::numeric_limits<Real>::max();
    for (const input_column& input : how.inputs) {
      const auto scaled_bound = [&](double bound) {
        return static_cast<Real>(
            std::clamp((bound - input.scale.centre) / input.scale.spread, -largest, largest));
      };
      centres_.push_back(input.scale.centre);
      factors_.push_back(1 / input.scale.spread);
      lows_.push_back(input.bounds ? scaled_bound(input.bounds->low) : static_cast<Real>(-largest));
      highs_.push_back(input.bounds ? scaled_bound(input.bounds->high)
                                    : static_cast<Real>(largest));
      plain_ = plain_ && input.categories.empty() && input.width() == 1 &&
               input.format.missing_numbers.empty();
    }
  }

  template <class Value>
    requires std::is_arithmetic_v<Value>
  void write_row(const encoding& how, std::span<const Value> raw, std::span<Real> out,
                 instruction_set set) const {
    if (!plain_ || raw.size() != centres_.size()) return encode_row(how, raw, out);
    const auto kernel = [this, &how]<vector_lanes T>(const Value* from, std::size_t count,
                                                     Real* to) __attribute__((always_inline)) {
      std::size_t c = 0;
      int outside = 0;
      for (std::array<Real, T::width> run{}; c + T::width <= count; c += T::width) {
        for (std::size_t k = 0; k < T::width; ++k) run[k] = scaled(c + k, from[c + k]);
        for (std::size_t k = 0; k < T::width; ++k) outside |= is_outside(c + k, run[k]);
        T::load(run.data()).store(to + c);
      }
      for (; c < count; ++c) outside |= is_outside(c, to[c] = scaled(c, from[c]));
      for (c = 0; outside != 0 && c < count; ++c) clip(how, c, from[c], to[c]);
    };
    dispatch<Real>(set, kernel, raw.data(), raw.size(), out.data());
  }

  /// From as many contiguous rows, the first of which is the user's row `first_row`.
  template <real Value>
  void write_tile(const encoding& how, const Value* rows, const tile<Real>& to,
                  std::size_t first_row) const {
    if (!plain_) return write_checked(how, rows, to, first_row);
    if constexpr (std::same_as<Value, Real>) {
      rows_to_tile(rows, to);
      const auto kernel = [this, &how,
                           rows]<vector_lanes T>(tile<Real> values) __attribute__((always_inline)) {
        for (std::size_t c = 0; c < values.columns; ++c)
          for (std::size_t r = 0; r < values.rows; r += T::width) {
            std::array<Real, T::width> run{};
            int outside = 0;
            for (std::size_t k = 0; k < T::width; ++k) run[k] = scaled(c, values(r + k, c));
            for (std::size_t k = 0; k < T::width; ++k) outside |= is_outside(c, run[k]);
            T::load(run.data()).store(&values(r, c));
            for (std::size_t k = r; outside != 0 && k < std::min(r + T::width, values.rows); ++k)
              clip(how, c, rows[k * values.columns + c], values(k, c));
          }
      };
      dispatch<Real>(best_instruction_set(), kernel, to);
    } else {
      for (std::size_t c = 0; c < to.columns; ++c)
        for (std::size_t r = 0; r < to.rows; ++r) {
          const Value raw = rows[r * to.columns + c];
          clip(how, c, raw, to(r, c) = scaled(c, raw));
        }
    }
  }

 private:
  template <class Value>
    requires std::is_arithmetic_v<Value>
  [[nodiscard, gnu::always_inline]] Real scaled(std::size_t c, Value value) const {
    return static_cast<Real>((static_cast<double>(value) - centres_[c]) * factors_[c]);
  }

  /// Without a branch, so that a run of them is one vector.
  [[nodiscard, gnu::always_inline]] int is_outside(std::size_t c, Real value) const {
    return int{value < lows_[c]} | int{value > highs_[c]};
  }

  template <class Value>
    requires std::is_arithmetic_v<Value>
  [[gnu::always_inline]] void clip(const encoding& how, std::size_t c, const Value& raw,
                                   Real& value) const {
    if (is_outside(c, value) != 0)
      value = scaled(c, soft_clip(how.inputs[c], static_cast<double>(raw)));
  }

  template <real Value>
  static void write_checked(const encoding& how, const Value* rows, const tile<Real>& to,
                            std::size_t first_row) {
    const std::size_t width = how.inputs.size();
    for (std::size_t c = 0; c < to.columns; ++c) std::fill_n(to.column(c), to.rows, Real{0});
    for (std::size_t c = 0, first = 0; c < width; first += how.inputs[c++].width())
      for (std::size_t r = 0; r < to.rows; ++r)
        at_row(first_row + r, [&] {
          input_writer<Real>{how.inputs[c], &to(r, first), to.stride}.raw(rows[r * width + c]);
        });
  }

  std::vector<double> centres_, factors_;
  std::vector<Real> lows_, highs_;  // the bounds, scaled
  bool plain_ = true;
};

}  // namespace kbcc::detail
