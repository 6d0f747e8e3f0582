#include "shared_fit.hpp"

template kbcc::fitted<float> kbcc::fit<float>(const table&, const fit_options<float>&);
template kbcc::minimized<float> kbcc::minimize<float>(const table&, const minimize_options<float>&);
