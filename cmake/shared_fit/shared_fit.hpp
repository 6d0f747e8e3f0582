#pragma once

#include <kbcc/fit/fit.hpp>

extern template kbcc::fitted<float> kbcc::fit<float>(const table&, const fit_options<float>&);
