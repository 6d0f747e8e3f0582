#pragma once

// What `train` does for `--method minimal`.

#include <optional>

#include <kbcc/fit/options.hpp>
#include <kbcc/minimal/minimized.hpp>

#include "commands.hpp"
#include "report.hpp"

namespace cli {

/// Refuses the method's flags without it, and with it those that do not apply.
void check_minimal_flags(const train_call& call);

/// `common` holds the flags that all methods share, with their files read.
kbcc::minimized<> minimize(const minimal_call& call, const kbcc::table& rows,
                           const kbcc::fit_options<>& common);

/// Scores each point on the test rows, and saves the plot.
path_report report_path(const minimal_call& call, const kbcc::shrinkage<>& found,
                        const std::optional<kbcc::table>& test_rows);

}  // namespace cli
