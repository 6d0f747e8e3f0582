#pragma once

// Histories as tidy CSV: one row an observation, ready for R or pandas.

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

#include <kbcc/analysis/history.hpp>
#include <kbcc/detail/file.hpp>
#include <kbcc/io/csv.hpp>

namespace kbcc {

/// Runs and stages are numbered from 1. A value that is not finite is left empty.
template <real Real>
std::string format_history(std::span<const history<Real>> runs) {
  std::string text = "run,epoch,stage,phase,event,hidden_units,subject,measure,value\n";
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const auto& [when, subject, measure, value] : runs[run].observations())
      text += detail::concat(run + 1, ',', when.epoch, ',', when.stage + 1, ',',
                             to_string(when.phase), ',', to_string(when.event), ',',
                             when.hidden_units, ',', csv_cell(subject), ',', measure, ',',
                             detail::is_finite(value) ? detail::concat(value) : "", '\n');
  }
  return text;
}

template <real Real>
void save_history(const history<Real>& run, const std::filesystem::path& path) {
  detail::write_file(path, format_history<Real>({&run, 1}));
}

template <real Real>
void save_history(const std::vector<history<Real>>& runs, const std::filesystem::path& path) {
  detail::write_file(path, format_history<Real>(runs));
}

}  // namespace kbcc
