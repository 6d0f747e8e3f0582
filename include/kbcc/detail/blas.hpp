#pragma once

// Apart from lapack.hpp, since training needs none of it. ASSERT is handled as it is there.
#pragma push_macro("ASSERT")
#undef ASSERT
#define ASSERT(condition) static_cast<void>(condition)
#include <xtensor-blas/xblas.hpp>
#undef ASSERT
#pragma pop_macro("ASSERT")
