#include "shared_fit.hpp"

template kbcc::fitted<float> kbcc::fit<float>(const table&, const fit_options<float>&);
