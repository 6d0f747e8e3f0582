#pragma once

// kbcc/predict.hpp does without it.
#if !__has_include(<xtensor-blas/xlapack.hpp>)
#error "training needs libxtensor-blas-dev (Debian) or xtensor-blas (conda-forge): install it"
#endif

// xtensor-blas expects a macro ASSERT, which must neither leak nor clash with the host's.
#pragma push_macro("ASSERT")
#undef ASSERT
#define ASSERT(condition) static_cast<void>(condition)
// Its settings come first, or xblas.hpp and xlinalg.hpp could not be included afterwards.
#include <xtensor-blas/xblas_config.hpp>
// Just the routines that kbcc calls: all the bindings take a second to compile.
#include <xflens/cxxlapack/interface/gesdd.tcc>
#include <xflens/cxxlapack/interface/potrf.tcc>
#include <xflens/cxxlapack/interface/potrs.tcc>
#undef ASSERT
#pragma pop_macro("ASSERT")
