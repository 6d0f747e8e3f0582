#pragma once

// What `train` does for `--method minimal`.

#include <optional>

#include <kbcc/minimal/minimized.hpp>
#include <kbcc/minimal/options.hpp>

#include "commands.hpp"
#include "print.hpp"

namespace cli {

/// Refuses the method's flags without it, and with it those that do not apply.
void check_minimal_flags(const train_call& call);

/// `common` holds the flags that all methods share.
kbcc::minimize_options<> minimal_options(const minimal_call& call,
                                         const kbcc::fit_options<>& common);

scored_path score_path(const minimal_call& call, const kbcc::shrinkage<>& found,
                       const std::optional<kbcc::table>& test_rows);

}  // namespace cli
