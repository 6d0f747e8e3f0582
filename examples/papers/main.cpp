// Every table, test and figure of the papers behind kbcc, beside the published numbers.

#include <CLI/CLI.hpp>

#include <algorithm>
#include <exception>
#include <iostream>
#include <string>
#include <thread>

#include "../cli/number_flags.hpp"
#include "biases.hpp"
#include "compositions.hpp"
#include "speech.hpp"
#include "spirals.hpp"

namespace {

void replicate(papers::study& s, const std::string& cepstra) {
  s.page.heading(1, "The papers, replicated by kbcc");
  s.page.say("Seed " + std::to_string(s.seed) +
             ". Comparisons of means are two-sided Welch tests, with Holm's correction over each "
             "table's pairs, unless they are called paired. Each run's numbers are in raw/.");
  if (s.quick)
    s.page.say("A quick study: 4 runs stand in for each count below, so few claims hold.");

  papers::rivest_and_shultz(s);
  s.page.heading(2, "Hanson and Pratt: biases for minimal networks");
  papers::mesh_experiment(s);
  papers::derivative_figure(s);
  papers::parity_experiment(s, "Figure 3", "xor", 2);
  papers::parity_experiment(s, "Figure 4", "parity-4", 4);
  papers::speech_experiment(s, cepstra);
  papers::fahlman_and_lebiere(s);

  s.page.heading(2, "What holds");
  s.page.table(s.claims);
  s.page.write("statistics.csv", s.stats.csv());
  s.page.finish();
}

}  // namespace

int main(int argc, char** argv) {
  std::uint64_t seed = 1;
  std::size_t threads = std::max(1U, std::thread::hardware_concurrency());
  std::string folder = "replication", cepstra = KBCC_CEPSTRA;
  bool quick = false;
  CLI::App app("Replicates Rivest and Shultz, Hanson and Pratt, and Fahlman and Lebiere");
  app.option_defaults()->always_capture_default()->take_last();
  app.add_option("-o,--output", folder, "The folder for the page, figures and raw numbers");
  app.add_option("--seed", seed, "Decides every run")->transform(cli::whole_number());
  app.add_option("--threads", threads, "Changes no result")
      ->transform(cli::whole_number())
      ->check(CLI::Range(1, 1024));
  app.add_option("--cepstra", cepstra, "The table from scripts/make-cepstra")
      ->check(CLI::ExistingFile);
  app.add_flag("--quick", quick, "A few runs of everything");
  try {
    app.parse(argc, argv);
    papers::study s{seed, quick, kbcc::execution{threads}.started(), papers::page(folder)};
    replicate(s, cepstra);
    if (s.broken)
      std::cerr << "A network went unsolved, or a source changed: see the last table.\n";
    return s.broken ? 1 : 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    std::cerr << "kbcc-papers: " << error.what() << '\n';
    return 1;
  }
}
