#include "shared_fit.hpp"

template kbcc::fitted<float> kbcc::detail::fit_as_chosen<float>(const table&,
                                                                const fit_options<float>&, table*);
template kbcc::minimized<float> kbcc::minimize<float>(const table&, const minimize_options<float>&);
