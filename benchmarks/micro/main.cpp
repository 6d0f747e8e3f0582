// kbcc beside FANN. It takes Google Benchmark's flags, and the name of an instruction set.

#include <algorithm>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "cases.hpp"

namespace {

/// A Markdown table: kbcc's time for each work and shape, and the others' as multiples of it.
class ratio_reporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  /// Of several repetitions, the fastest is the one least disturbed.
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const std::string& name = run.run_name.function_name;
      if (run.error_occurred)
        std::fprintf(stderr, "%s: %s\n", name.c_str(), run.error_message.c_str());
      if (run.error_occurred || run.run_type != Run::RT_Iteration) continue;
      const double time = run.GetAdjustedRealTime() / run.counters.at("count");
      const std::size_t cut = name.rfind('/');
      double& best = times_[name.substr(0, cut)].emplace(name.substr(cut + 1), time).first->second;
      best = std::min(best, time);
    }
  }

  void Finalize() override {
    std::printf("| Work | kbcc, us | Others, in times as long |\n|---|---|---|\n");
    for (const auto& [work, times] : times_) {
      if (!times.contains("kbcc")) continue;
      std::printf("| %s | %.4g |", work.c_str(), times.at("kbcc"));
      for (const auto& [who, time] : times)
        if (who != "kbcc") std::printf(" %s %.3g", who.c_str(), time / times.at("kbcc"));
      std::printf(" |\n");
    }
  }

 private:
  std::map<std::string, std::map<std::string, double>> times_;
};

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  kbcc::instruction_set set = kbcc::best_instruction_set();
  for (const auto named : {kbcc::instruction_set::baseline, kbcc::instruction_set::avx2}) {
    if (argc != 2 || argv[1] != to_string(named)) continue;
    set = std::min(set, named);
    --argc;
  }
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  std::printf("Instruction set: %s\n\n", std::string(to_string(set)).c_str());
  micro::add_ours(set);
  micro::add_limits(set);
  micro::add_fann();
  benchmark::AddCustomContext("instruction_set", std::string(to_string(set)));
  ratio_reporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
}
