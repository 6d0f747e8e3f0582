#pragma once

#include <concepts>
#include <memory>
#include <utility>

#include <kbcc/network/block_function.hpp>
#include <kbcc/network/softmax_function.hpp>
#include <kbcc/network/unit_function.hpp>

namespace kbcc {

/// A shared, immutable unit or source. Units convert to it; `kbcc::source` makes the others.
template <real Real = float>
class function {
 public:
  template <unit_policy Unit>
  function(Unit unit)
      : shared_(std::make_shared<detail::unit_function<Real, Unit>>(std::move(unit))) {}
  function(unit::softmax /*tag*/) : shared_(std::make_shared<detail::softmax_function<Real>>()) {}
  explicit function(std::shared_ptr<const block_function<Real>> shared)
      : shared_(std::move(shared)) {
    if (!shared_) detail::fail("a function cannot be a null pointer");
  }

  // Inlined, the counting of owners would be compiled anew for everything that holds a function.
  [[gnu::noinline]] function(const function&) = default;
  function(function&&) noexcept = default;
  [[gnu::noinline]] function& operator=(const function&) = default;
  [[gnu::noinline]] function& operator=(function&&) noexcept = default;
  [[gnu::noinline]] ~function() = default;

  const block_function<Real>& operator*() const { return *shared_; }
  const block_function<Real>* operator->() const { return shared_.get(); }

  /// The values that `width` net inputs give.
  [[nodiscard]] std::size_t outputs_for(std::size_t width) const {
    return shared_->kind() == function_kind::source ? shared_->outputs() : width;
  }
  /// Whether it is a sigmoid or a softmax, whose values keep to `range()`.
  [[nodiscard]] bool gives_probabilities() const {
    return shared_->form() || shared_->kind() == function_kind::softmax;
  }

  /// The values that stand for false and true: the ends of a sigmoid, and otherwise 0 and 1.
  [[nodiscard]] logistic_form range() const { return shared_->form().value_or(logistic_form{}); }

 private:
  std::shared_ptr<const block_function<Real>> shared_;
};

namespace detail {

/// By type, since a user's unit may borrow the name of one of the library's.
template <unit_policy Unit, real Real>
bool is_unit(const function<Real>& applied) {
  return dynamic_cast<const unit_function<Real, Unit>*>(&*applied) != nullptr;
}

}  // namespace detail
}  // namespace kbcc
