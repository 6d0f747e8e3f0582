// Bundle: fit

#include <array>
#include <filesystem>
#include <random>
#include <string>
#include <type_traits>
#include <vector>

#include <kbcc/io/checkpoint.hpp>

#include "support/errors.hpp"
#include "support/recipes.hpp"
#include "support/samples.hpp"

namespace {

template <kbcc::resumable Trainer>
std::string bytes_of(const Trainer& trainer) {
  return kbcc::format_model(kbcc::model(trainer.network()));
}

/// Saves after every event of one run, and finishes each copy. `meddle` acts after each epoch.
template <kbcc::resumable Trainer, std::invocable<Trainer&> Meddle>
void check_every_checkpoint(Trainer whole, const Meddle& meddle) {
  std::vector<std::string> saved{kbcc::format_checkpoint(whole)};
  const auto save = [&](const auto&...) { saved.push_back(kbcc::format_checkpoint(whole)); };
  const auto options = whole.settings();
  const kbcc::training_result result =
      whole.train({[&](const auto&) { meddle(whole), save(); }, save, save});
  REQUIRE(saved.size() > 20);
  std::size_t different = 0;
  for (const std::string& bytes : saved) {
    auto resumed = kbcc::parse_checkpoint<Trainer>(bytes, options);
    const kbcc::training_result again = resumed.train({[&](const auto&) { meddle(resumed); }});
    different += bytes_of(resumed) != bytes_of(whole) || resumed.epochs() != whole.epochs() ||
                 again.reason != result.reason || again.recruits.size() != result.recruits.size();
  }
  CHECK_MESSAGE(different == 0, "of ", saved.size());
}

std::vector<support::any_cascade::options> short_recipes() {
  std::vector<support::any_cascade::options> all = support::cascade_recipes();
  for (auto& options : all) {
    options.phase = {.max_epochs = 14, .patience = 4};
    options.pool.phase = {.max_epochs = 14, .patience = 3, .change = 0.2};
    options.max_recruits = 3;
    options.pool.candidates = {
        {kbcc::unit::sigmoid{}, 2},
        {.function = kbcc::unit::gaussian{}, .sibling = true, .masked_inputs = {1}},
        {kbcc::source("inner", support::random_network<float>(2, 2, 1, 1)), 2}};
  }
  return all;
}

}  // namespace

TEST_CASE("a cascade resumed after any epoch, phase or recruit ends with the same bytes") {
  const auto data = support::random_rows<float>(40, 3, 2, true);
  for (auto options : short_recipes()) {
    check_every_checkpoint(support::any_cascade(data, options), [](auto& /*trainer*/) {});
    options.encoder = true;
    options.cessation = {{.change = 0.5, .patience = 1}};
    check_every_checkpoint(support::any_cascade(support::first_rows(data, 10), options),
                           [&](support::any_cascade& trainer) {
                             const std::size_t now = trainer.epochs();
                             if (now % 3 != 0)
                               trainer.set_data(support::first_rows(data, 10 + now / 2));
                             if (now % 11 == 0) trainer.fix_weight({.input = now % 3}, 0.25F);
                           });
  }
}

TEST_CASE("back-propagation resumed after any epoch ends with the same bytes") {
  const auto data = kbcc::parity<float>(2);
  for (const std::size_t batch : {std::size_t{1}, std::size_t{3}, kbcc::all_rows}) {
    support::any_backprop trainer(data, {.hidden = {5},
                                         .optimizer = kbcc::optimizer::adam{.rate = 0.2},
                                         .bias = {kbcc::bias::hyperbolic{}, 1e-4},
                                         .batch = batch,
                                         .input_noise = 0.01,
                                         .max_epochs = 150});
    trainer.fix_weight({.block = 0}, 0.5F);
    check_every_checkpoint(std::move(trainer), [](support::any_backprop& running) {
      if (running.epochs() == 7) running.set_strength(1e-5);
      if (running.epochs() == 9) running.set_row_weights(std::vector{1.F, 2.F, 1.F, 3.F});
    });
  }
}

TEST_CASE("a cascade that is stopped and saved after every epoch is one that never stopped") {
  const auto data = support::random_rows<float>(300, 3, 2);
  for (const auto& options : short_recipes()) {
    support::any_cascade whole(data, options);
    whole.train();
    support::any_cascade trainer(data, options);
    while (trainer.train({[](const kbcc::progress<>& now) { now.stop(); }}).reason ==
           kbcc::stop_reason::cancelled)
      trainer =
          kbcc::parse_checkpoint<support::any_cascade>(kbcc::format_checkpoint(trainer), options);
    CHECK(bytes_of(trainer) == bytes_of(whole));
    CHECK(trainer.result().epochs() == whole.epochs());
  }
}

TEST_CASE("a checkpoint file is resumed, and a wrong or damaged one refused") {
  using trainer_type = support::any_cascade;
  const auto options = support::cascade_recipes()[0];
  const auto path = std::filesystem::temp_directory_path() /
                    kbcc::detail::concat("kbcc-", std::random_device()(), ".checkpoint");
  trainer_type trainer(kbcc::parity(4), options);
  trainer.train({.on_epoch = [&](const kbcc::progress<>& now) {
    if (now.epochs % 50 == 0) kbcc::save_checkpoint(trainer, path);
  }});
  auto resumed = kbcc::load_checkpoint<trainer_type>(path, options);
  resumed.train();
  CHECK(resumed.network() == trainer.network());

  const std::string bytes = kbcc::detail::read_file(path);
  std::filesystem::remove(path);
  const auto refused = [](const std::string& text, const trainer_type::options& given,
                          std::string_view word) {
    support::check_error([&] { return kbcc::parse_checkpoint<trainer_type>(text, given); }, {word});
  };
  refused("{}", options, "not a checkpoint");
  refused(bytes.substr(0, bytes.size() - 1), options, "damaged");
  refused(bytes, support::cascade_recipes()[1], "another loss");
  auto other = options;
  other.pool.candidates[0].copies = 3;
  refused(bytes, other, "list of candidates");
  support::check_error([&] { return kbcc::parse_checkpoint<support::any_backprop>(bytes); },
                       {"type of trainer"});
}

TEST_CASE("impossible values are refused even under a right checksum") {
  using namespace kbcc::detail;
  const auto options = support::cascade_recipes()[0];
  support::any_cascade trainer(kbcc::parity(2), options);
  const kbcc::phase_result phase = trainer.output_phase();
  const std::string body =
      kbcc::format_checkpoint(trainer).substr(checkpoint_heading.size() + checksum({}).size());
  const auto refused = [&]<class List>(const List& saved, const List& changed) {
    const auto bytes = [](const List& list) {
      return std::string(reinterpret_cast<const char*>(list.data()), sizeof list);
    };
    std::string edited = body;
    edited.replace(edited.rfind(bytes(saved)), sizeof saved, bytes(changed));
    const std::string file = concat(checkpoint_heading, checksum(edited), edited);
    support::check_error(
        [&] { return kbcc::parse_checkpoint<support::any_cascade>(file, options); },
        {"does not fit"});
  };
  refused(std::array{1.F, 1.F, 1.F, 1.F}, std::array{1.F, -1.F, 1.F, 1.F});  // the rows' weights
  const auto reason = static_cast<std::size_t>(phase.reason);
  refused(std::array{reason, phase.epochs}, std::array{reason + 99, phase.epochs});
}

TEST_CASE("borrowed rows train and resume as a copy of them does") {
  // More inputs than are gathered at once, and a last tile that is short.
  const auto data = support::random_rows<float>(700, 261, 2, true);
  std::vector<std::size_t> chosen = kbcc::random_generator(1).permutation(data.rows());
  chosen.resize(531);
  const kbcc::dataset<float> copied = kbcc::take_rows(data, chosen);
  const auto check = [&]<class Trainer>(std::type_identity<Trainer>, const auto& options) {
    Trainer from_copy(copied, options), borrowing(kbcc::borrow(data).select(chosen), options);
    auto resumed = kbcc::parse_checkpoint<Trainer>(kbcc::format_checkpoint(borrowing), options);
    const std::string untrained = bytes_of(from_copy);
    for (Trainer* each : {&from_copy, &borrowing, &resumed}) each->train();
    CHECK((bytes_of(from_copy) != untrained));
    CHECK((bytes_of(borrowing) == bytes_of(from_copy)));
    CHECK((bytes_of(resumed) == bytes_of(from_copy)));
  };
  for (auto options : support::cascade_recipes()) {
    options.phase.max_epochs = options.pool.phase.max_epochs = options.max_recruits = 2;
    check(std::type_identity<support::any_cascade>{}, options);
  }
  for (const std::size_t batch : std::array<std::size_t, 5>{1, 7, 20, 272, kbcc::all_rows})
    check(std::type_identity<support::any_backprop>{},
          support::any_backprop::options{.batch = batch, .max_epochs = 2});

  support::check_error([&] { return kbcc::borrow(data).select({700}); }, {"no row 700"});
  support::check_error([&] { return kbcc::borrow(data).select({}); }, {"no rows"});
}
