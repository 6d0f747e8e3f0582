#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <span>
#include <vector>

#include <kbcc/data/encode_row.hpp>
#include <kbcc/detail/transpose.hpp>

namespace kbcc::detail {

/// A model's `encode_row`, made fast where no column is a category. It then checks nothing, since
/// the network refuses whatever is not finite. It scales in double, as a centre may be far larger
/// than the spread, and in fixed runs, which -O2 turns into vectors.
class number_encoder {
 public:
  explicit number_encoder(const encoding& how)
      : centres_(how.inputs.size()), factors_(centres_.size()) {
    for (std::size_t c = 0; c < centres_.size(); ++c) {
      centres_[c] = how.inputs[c].scale.centre;
      factors_[c] = 1 / how.inputs[c].scale.spread;
      plain_ = plain_ && how.inputs[c].categories.empty();
      if (how.inputs[c].bounds) bounded_.push_back(c);
    }
  }

  template <class Value, real Real>
    requires std::is_arithmetic_v<Value>
  void write_row(const encoding& how, std::span<const Value> raw, std::span<Real> out,
                 instruction_set set) const {
    if (!plain_ || raw.size() != centres_.size()) return encode_row(how, raw, out);
    const auto kernel = [this]<vector_lanes T>(const Value* from, std::size_t count,
                                               Real* to) __attribute__((always_inline)) {
      std::size_t c = 0;
      for (std::array<Real, T::width> run{}; c + T::width <= count; c += T::width) {
        for (std::size_t k = 0; k < T::width; ++k) run[k] = scaled<Real>(c + k, from[c + k]);
        T::load(run.data()).store(to + c);
      }
      for (; c < count; ++c) to[c] = scaled<Real>(c, from[c]);
    };
    dispatch<Real>(set, kernel, raw.data(), raw.size(), out.data());
    draw_in(how, raw.data(), tile<Real>{out.data(), 1, out.size(), 1});
  }

  /// From as many contiguous rows, the first of which is the user's row `first_row`.
  template <real Value, real Real>
  void write_tile(const encoding& how, const Value* rows, const tile<Real>& to,
                  std::size_t first_row) const {
    if (!plain_) return write_checked(how, rows, to, first_row);
    if constexpr (std::same_as<Value, Real>) {
      rows_to_tile(rows, to);
      const auto kernel = [this]<vector_lanes T>(tile<Real> values) __attribute__((always_inline)) {
        for (std::size_t c = 0; c < values.columns; ++c)
          for (std::size_t r = 0; r < values.rows; r += T::width) {
            std::array<Real, T::width> run{};
            for (std::size_t k = 0; k < T::width; ++k) run[k] = scaled<Real>(c, values(r + k, c));
            T::load(run.data()).store(&values(r, c));
          }
      };
      dispatch<Real>(best_instruction_set(), kernel, to);
    } else {
      for (std::size_t c = 0; c < to.columns; ++c)
#pragma GCC unroll 4
        for (std::size_t r = 0; r < to.rows; ++r)
          to(r, c) = scaled<Real>(c, rows[r * to.columns + c]);
    }
    draw_in(how, rows, to);
  }

 private:
  template <real Real, class Value>
    requires std::is_arithmetic_v<Value>
  [[nodiscard, gnu::always_inline]] Real scaled(std::size_t c, Value value) const {
    return static_cast<Real>((static_cast<double>(value) - centres_[c]) * factors_[c]);
  }

  template <class Value, real Real>
    requires std::is_arithmetic_v<Value>
  void draw_in(const encoding& how, const Value* rows, const tile<Real>& to) const {
    for (const std::size_t c : bounded_)
      for (std::size_t r = 0; r < to.rows; ++r)
        to(r, c) =
            scaled<Real>(c, drawn_in(how.inputs[c], static_cast<double>(rows[r * to.columns + c])));
  }

  template <real Value, real Real>
  static void write_checked(const encoding& how, const Value* rows, const tile<Real>& to,
                            std::size_t first_row) {
    const std::size_t width = how.inputs.size();
    std::vector<Real> encoded(to.rows * to.columns);
    for (std::size_t r = 0; r < to.rows; ++r) {
      try {
        encode_row(how, std::span(rows + r * width, width),
                   std::span(encoded).subspan(r * to.columns, to.columns));
      } catch (const error& cause) {
        fail("row ", first_row + r + 1, ", ", cause.what());
      }
    }
    rows_to_tile(encoded.data(), to);
  }

  std::vector<double> centres_, factors_;
  std::vector<std::size_t> bounded_;
  bool plain_ = true;
};

}  // namespace kbcc::detail
