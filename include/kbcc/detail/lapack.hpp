#pragma once

// xtensor-blas expects a macro ASSERT, which must neither leak nor clash with the host's.
#pragma push_macro("ASSERT")
#undef ASSERT
#define ASSERT(condition) static_cast<void>(condition)
#include <xtensor-blas/xlapack.hpp>
#undef ASSERT
#pragma pop_macro("ASSERT")
