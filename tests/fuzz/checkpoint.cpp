// An input is one byte that picks a trainer's options, and then a checkpoint without its heading
// and checksum. Those are put back, or every change would be refused before it was read.

#include <filesystem>
#include <string>
#include <vector>

#include <kbcc/io/checkpoint.hpp>

#include "../support/recipes.hpp"
#include "fuzz.hpp"

namespace {

using support::any_backprop;
using support::any_cascade;

std::vector<any_cascade::options> cascade_options() {
  std::vector<any_cascade::options> all = support::cascade_recipes();
  const auto inner = kbcc::source("inner", kbcc::layered(2, {{kbcc::unit::sigmoid{}, 1}}));
  for (auto& options : all) {
    options.phase = options.pool.phase = {.max_epochs = 3};
    options.max_recruits = 2;
    options.stop_when_solved = false;
    options.pool.candidates = {{.function = kbcc::unit::gaussian{}, .masked_inputs = {1}}, {inner}};
  }
  all[0].encoder = true;
  all[1].cessation.emplace();
  return all;
}

std::vector<any_backprop::options> backprop_options() {
  std::vector<any_backprop::options> all(3, {.hidden = {2}, .batch = 1, .max_epochs = 2});
  all[1].optimizer = kbcc::optimizer::adam{};
  all[1].bias = {kbcc::bias::hyperbolic{}, 1e-4};
  all[1].batch = 3;
  all[2].batch = kbcc::all_rows;
  return all;
}

/// Calls `visit(key, trainer)` with a new trainer of each kind.
void for_each_trainer(const auto& visit) {
  static const std::vector<any_cascade> cascades = [] {
    std::vector<any_cascade> all;
    for (const auto& options : cascade_options()) all.emplace_back(kbcc::parity(3), options);
    return all;
  }();
  static const std::vector<any_backprop> layered = [] {
    std::vector<any_backprop> all;
    for (const auto& options : backprop_options()) all.emplace_back(kbcc::parity(3), options);
    return all;
  }();
  char key = 'a';
  for (const any_cascade& each : cascades) visit(key++, each);
  for (const any_backprop& each : layered) visit(key++, each);
}

/// A checkpoint after every event of a short run of each trainer.
void write_seeds(const std::filesystem::path& folder) {
  const std::size_t skipped =
      kbcc::detail::checkpoint_heading.size() + kbcc::detail::checksum({}).size();
  for_each_trainer([&]<kbcc::resumable Trainer>(char key, const Trainer& fresh) {
    Trainer trainer(kbcc::parity(3), fresh.settings());
    std::size_t count = 0;
    const auto save = [&](const auto&...) {
      kbcc::detail::write_file(folder / kbcc::detail::concat("seed-", key, count++),
                               key + kbcc::format_checkpoint(trainer).substr(skipped));
    };
    save();
    trainer.fix_weight({.input = 0}, 0.25F);
    trainer.train({save, save, save});
  });
}

}  // namespace

/// The first argument, if it is a folder, is the corpus.
// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  if (*argc > 1 && std::filesystem::is_directory((*argv)[1])) write_seeds((*argv)[1]);
  return 0;
}

void examine(std::string_view text) {
  for_each_trainer([&]<kbcc::resumable Trainer>(char key, const Trainer& fresh) {
    if (!text.starts_with(key)) return;
    const std::string_view body = text.substr(1);
    auto options = fresh.settings();
    options.max_epochs = static_cast<std::size_t>(-1);  // whatever count was read, it goes on
    auto trainer = kbcc::parse_checkpoint<Trainer>(
        kbcc::detail::concat(kbcc::detail::checkpoint_heading, kbcc::detail::checksum(body), body),
        options);
    std::size_t events = 0;
    const auto stop_soon = [&](const kbcc::progress<>& now, const auto&...) {
      if (++events > 4) now.stop();
    };
    const kbcc::training_result result = trainer.train({stop_soon, stop_soon, stop_soon});
    for (const kbcc::phase_result& phase : result.phases)
      if (to_string(phase.kind).empty() || to_string(phase.reason).empty()) std::abort();
    kbcc::format_checkpoint(trainer);
  });
}
