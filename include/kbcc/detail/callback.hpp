#pragma once

#include <concepts>

namespace kbcc::detail {

template <class Signature>
class callback;

/// A borrowed function object, for a parameter. What takes one is compiled once for all its
/// callers.
template <class Result, class... Arguments>
class callback<Result(Arguments...)> {
 public:
  template <std::invocable<Arguments...> Callee>
  callback(const Callee& callee) : callee_(&callee), call_(call<Callee>) {}

  Result operator()(Arguments... given) const {
    return call_(callee_, static_cast<Arguments&&>(given)...);
  }

 private:
  template <std::invocable<Arguments...> Callee>
  static Result call(const void* callee, Arguments... given) {
    return (*static_cast<const Callee*>(callee))(static_cast<Arguments&&>(given)...);
  }

  const void* callee_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace kbcc::detail
