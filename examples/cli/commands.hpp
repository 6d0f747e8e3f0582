#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <kbcc/data/schema.hpp>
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

inline void flush_output() {
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
}

/// For messages and titles.
inline std::string table_name(const std::string& path) {
  return path == "-" ? "standard input" : path;
}

/// The flags of every command that reads a table. They apply to each of its tables.
struct table_flags {
  kbcc::read_options reading;
  std::string encoding;
  kbcc::encoding_options columns;  // only `train` has the targets, weights and so on
};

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
  std::string method = "cascade", effort;
  std::string report, history;
  std::string bias, batch;
  std::vector<std::string> pool, sources;
  std::vector<std::size_t> hidden;
  std::optional<std::size_t> max_recruits, max_units, epochs, folds, threads;
  std::optional<double> strength, max_seconds;
  std::uint64_t seed = 1;
  bool paper = false, exact = false, direct = false, prune = false, json = false;
  table_flags table;
  minimal_call minimal;
};

struct export_call {
  std::string model, output, test;
  std::optional<std::string> prefix;
  table_flags table;
};

/// For `predict` and `test`.
struct model_call {
  std::string model, data;
  table_flags table;
  bool json = false;
};

void export_model(const export_call& call);
void train(const train_call& call);
void predict(const model_call& call);
void test(const model_call& call);
void inspect(const std::string& model);
void generate(const std::string& problem, std::optional<std::size_t> size);

}  // namespace cli
