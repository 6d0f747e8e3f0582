#pragma once

// The table that scripts/make-cepstra writes, as data sets.

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/analysis/statistics.hpp>
#include <kbcc/io/read_table.hpp>
#include <kbcc/network/removal.hpp>

#include "runs.hpp"

namespace papers {

struct speaker {
  static constexpr std::size_t digits = 10, coefficients = 12;

  std::string name;
  std::map<std::pair<double, double>, std::array<float, coefficients>> cepstra;  // digit, token

  /// `count` tokens of each digit, from `first` on.
  [[nodiscard]] kbcc::dataset<> tokens(std::size_t first, std::size_t count) const {
    kbcc::dataset<> data{xt::xtensor<float, 2>({digits * count, coefficients}, 0.0F),
                         xt::xtensor<float, 2>({digits * count, digits}, -0.5F)};
    for (std::size_t r = 0; r < data.rows(); ++r) {
      const std::size_t digit = r % digits, token = first + r / digits;
      const auto found = cepstra.find({number(digit), number(token)});
      if (found == cepstra.end())
        throw std::runtime_error("the cepstra lack token " + std::to_string(token) + " of digit " +
                                 std::to_string(digit) + " by " + name);
      std::ranges::copy(found->second, &data.inputs(r, 0));
      data.targets(r, digit) = 0.5F;
    }
    return data;
  }
};

/// Each coefficient is averaged over the token's four quarters.
inline std::vector<speaker> read_speakers(const std::filesystem::path& path) {
  const kbcc::table table = kbcc::read_table(path);
  std::vector<speaker> voices;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string name = table.text(row, table.find("speaker"));
    auto voice = std::ranges::find(voices, name, &speaker::name);
    if (voice == voices.end()) voice = voices.insert(voice, {name, {}});
    const auto cell = [&](const std::string& column) {
      return table.number(row, table.find(column));
    };
    auto& token = voice->cepstra[{cell("digit"), cell("token")}] = {};
    for (std::size_t k = 0; k < speaker::coefficients; ++k)
      for (const char* quarter : {"s1c", "s2c", "s3c", "s4c"})
        token[k] += static_cast<float>(cell(quarter + std::to_string(k + 1)) / 4);
  }
  return voices;
}

/// Scales both by the training rows' means and standard deviations.
inline void standardize(kbcc::dataset<>& training, kbcc::dataset<>& test) {
  for (std::size_t k = 0; k < training.inputs.shape(1); ++k) {
    std::vector<double> column(training.rows());
    for (std::size_t r = 0; r < training.rows(); ++r) column[r] = training.inputs(r, k);
    const kbcc::summary spread = kbcc::summarize(column);
    for (kbcc::dataset<>* data : {&training, &test})
      for (std::size_t r = 0; r < data->rows(); ++r)
        data->inputs(r, k) =
            static_cast<float>((data->inputs(r, k) - spread.mean) / spread.standard_deviation);
  }
}

/// By the largest output.
inline double percent_right(const kbcc::network<>& net, const kbcc::dataset<>& data) {
  const xt::xtensor<float, 2> outputs = net.predict(data.inputs);
  double right = 0;
  for (std::size_t r = 0; r < data.rows(); ++r) {
    const float* row = &outputs(r, 0);
    if (data.targets(r, std::max_element(row, row + net.outputs()) - row) > 0) ++right;
  }
  return 100 * right / number(data.rows());
}

/// Whether the network names as many rows without these units. The lesion test's own measure would
/// be unfair here: it is stricter on a network that misses the goal, as the biased ones do.
inline bool can_spare(const kbcc::network<>& net, const kbcc::dataset<>& data,
                      const std::vector<std::size_t>& units) {
  return percent_right(kbcc::remove_parts(net, units), data) >= percent_right(net, data);
}

}  // namespace papers
