#pragma once

#include <concepts>
#include <type_traits>

// xtensor 0.26 moved its headers into subfolders.
#if __has_include(<xtensor/containers/xtensor.hpp>)
#include <xtensor/containers/xtensor.hpp>
#elif __has_include(<xtensor/xtensor.hpp>)
#include <xtensor/xtensor.hpp>
#else
#error "kbcc needs xtensor: install libxtensor-dev (Debian) or xtensor (conda-forge)"
#endif

namespace kbcc {

/// Any xtensor expression of numbers: a container in either layout, a view, a lazy formula.
template <class E>
concept expression = xt::is_xexpression<E>::value && std::is_arithmetic_v<typename E::value_type>;

}  // namespace kbcc
