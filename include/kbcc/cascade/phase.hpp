#pragma once

#include <cmath>
#include <cstddef>

#include <kbcc/detail/archive.hpp>
#include <kbcc/detail/option_checks.hpp>

namespace kbcc {

/// When an output or an input phase ends.
struct phase_options {
  std::size_t max_epochs = 100;
  std::size_t patience = 8;  // epochs without a real change; 0 turns the test off
  double change = 0.01;      // a real change, as a share of the last one's value

  void validate() const { detail::check_not_negative("change", change); }
};

namespace detail {

/// Fahlman's test. A change for the worse counts too.
class stagnation {
 public:
  stagnation() = default;
  stagnation(const phase_options& options, std::size_t first_deadline)
      : options_(options), deadline_(first_deadline) {}

  bool reached(double value) {
    if (epoch_++ == 0) {
      reference_ = value;
    } else if (std::abs(value - reference_) > options_.change * std::abs(reference_)) {
      reference_ = value;
      deadline_ = epoch_ - 1 + options_.patience;
    } else {
      return options_.patience > 0 && epoch_ > deadline_;
    }
    return false;
  }

  void exchange(archive& io) {
    io(options_.patience, options_.change, deadline_, epoch_, reference_);
  }

 private:
  phase_options options_;
  std::size_t deadline_ = 0;
  std::size_t epoch_ = 0;
  double reference_ = 0;
};

}  // namespace detail
}  // namespace kbcc
