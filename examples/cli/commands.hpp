#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <kbcc/error.hpp>

namespace cli {

/// A fault in the command line itself, which exits with status 2.
class wrong_call : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Lets the library's own rules judge the flags: what `check` refuses is a wrong call.
template <std::invocable Check>
auto judge_call(const Check& check) {
  try {
    return check();
  } catch (const kbcc::error& fault) {
    throw wrong_call(fault.what());
  }
}

/// The flags that only `--method minimal` has.
struct minimal_call {
  std::optional<double> tolerance;
  std::optional<std::size_t> size;
  std::string unit, plot;
  bool path = false;
};

/// The flags of `kbcc train`, as typed.
struct train_call {
  std::string data, output, test, validation, from;
  std::string method = "cascade";
  std::string report, history;
  std::string task, weights, bias, batch;
  std::vector<std::string> targets, ignore, pool, sources;
  std::vector<std::size_t> hidden;
  std::optional<std::size_t> max_recruits, max_units, epochs, folds, threads;
  std::optional<double> strength, max_seconds;
  std::uint64_t seed = 1;
  bool paper = false, exact = false, direct = false, prune = false, json = false;
  minimal_call minimal;
};

struct export_call {
  std::string model, output, test;
  std::optional<std::string> prefix;
};

void export_model(const export_call& call);
void train(const train_call& call);
void predict(const std::string& model, const std::string& data);
void test(const std::string& model, const std::string& data, bool json);
void inspect(const std::string& model);
void generate(const std::string& problem, std::optional<std::size_t> size);

}  // namespace cli
