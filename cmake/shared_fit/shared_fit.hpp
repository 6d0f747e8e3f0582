#pragma once

#include <kbcc/fit/fit.hpp>
#include <kbcc/minimal/minimize.hpp>

extern template kbcc::fitted<float> kbcc::fit<float>(const table&, const fit_options<float>&);
extern template kbcc::minimized<float> kbcc::minimize<float>(const table&,
                                                             const minimize_options<float>&);
