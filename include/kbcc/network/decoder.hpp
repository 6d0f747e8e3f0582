#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include <kbcc/data/detail/check_encoding.hpp>
#include <kbcc/data/encoding.hpp>
#include <kbcc/network/network.hpp>

namespace kbcc {

enum class answer_kind { prediction, class_index, probabilities };

namespace detail {

inline encoding plain_encoding(std::size_t inputs, std::size_t outputs) {
  encoding plain;
  for (std::size_t i = 0; i < inputs; ++i)
    plain.inputs.push_back({.name = concat(i + 1), .fill = {0}});
  for (std::size_t o = 0; o < outputs; ++o) plain.targets.push_back({concat(inputs + o + 1)});
  return plain;
}

/// Turns a network's outputs into the user's values.
class decoder {
 public:
  template <real Real>
  decoder(const encoding& how, const network<Real>& net)
      : range_(net.output_block().function().range()) {
    check_encoding(how, net.inputs(), net.outputs());
    for (const target_column& column : how.targets) {
      scales_.push_back(column.scale);
      floors_.push_back(column.never_negative ? 0 : std::numeric_limits<double>::lowest());
    }
    bool numbers = true;
    for (const std::string& label : how.classes) {
      const char* const end = label.data() + label.size();
      const auto read = std::from_chars(label.data(), end, class_values_.emplace_back());
      numbers =
          numbers && read.ec == std::errc{} && read.ptr == end && is_finite(class_values_.back());
    }
    for (std::size_t k = 0; k < class_values_.size() && !numbers; ++k)
      class_values_[k] = static_cast<double>(k);
  }

  /// What `predict` answers for each class.
  [[nodiscard]] const std::vector<double>& class_values() const { return class_values_; }

  /// The numbers in one row's answer.
  [[nodiscard]] std::size_t width(answer_kind kind) const {
    if (kind != answer_kind::prediction && class_values_.empty())
      fail("this model predicts values, so it has no classes or probabilities");
    return kind == answer_kind::probabilities ? class_values_.size() : scales_.size();
  }

  /// Writes the answers row after row.
  template <real Real>
  void decode(tile<const Real> outputs, answer_kind kind, double* answers) const {
    for (std::size_t r = 0; r < outputs.rows; ++r) {
      if (class_values_.empty()) {
        for (std::size_t o = 0; o < scales_.size(); ++o)
          *answers++ = std::max(scales_[o].centre + scales_[o].spread * outputs(r, o), floors_[o]);
      } else if (kind == answer_kind::probabilities) {
        write_probabilities(outputs, r, answers);
        answers += class_values_.size();
      } else {
        const std::size_t index = class_of(outputs, r);
        *answers++ =
            kind == answer_kind::prediction ? class_values_[index] : static_cast<double>(index);
      }
    }
  }

 private:
  template <real Real>
  [[nodiscard]] std::size_t class_of(tile<const Real> outputs, std::size_t r) const {
    if (outputs.columns == 1)
      return class_values_.size() == 2 && outputs(r, 0) > (range_.low + range_.high) / 2 ? 1 : 0;
    std::size_t best = 0;
    Real top = outputs(r, 0);
    for (std::size_t o = 1; o < outputs.columns; ++o) {
      best = outputs(r, o) > top ? o : best;
      top = std::max(top, outputs(r, o));
    }
    return best;
  }

  /// Separate sigmoid outputs need not add up to 1, so they are made to.
  template <real Real>
  void write_probabilities(tile<const Real> outputs, std::size_t r, double* shares) const {
    const auto share = [&](std::size_t o) {
      return std::clamp((outputs(r, o) - range_.low) / (range_.high - range_.low), 0.0, 1.0);
    };
    const std::size_t count = class_values_.size();
    if (outputs.columns == 1) {
      shares[0] = count == 1 ? 1 : 1 - share(0);
      if (count == 2) shares[1] = share(0);
      return;
    }
    double sum = 0;
    for (std::size_t o = 0; o < count; ++o) sum += shares[o] = share(o) + 1e-300;
    for (std::size_t o = 0; o < count; ++o) shares[o] /= sum;
  }

  logistic_form range_;
  std::vector<scaling> scales_;
  std::vector<double> floors_, class_values_;
};

}  // namespace detail
}  // namespace kbcc
