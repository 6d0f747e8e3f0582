#pragma once

#include <kbcc/fit/fit.hpp>
#include <kbcc/minimal/minimize.hpp>

extern template kbcc::fitted<float> kbcc::detail::fit_as_chosen<float>(const table&,
                                                                       const fit_options<float>&,
                                                                       table*);
extern template kbcc::minimized<float> kbcc::minimize<float>(const table&,
                                                             const minimize_options<float>&);
