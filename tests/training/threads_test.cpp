// Bundle: core

#include <atomic>
#include <memory>
#include <stdexcept>
#include <thread>

#include "support/samples.hpp"

namespace {

/// Runs the tasks last to first, none on the caller's thread.
struct backwards_executor final : kbcc::executor {
  std::size_t runs = 0;
  [[nodiscard]] std::size_t workers() const override { return 3; }
  void run(std::size_t count, const task& work) override {
    ++runs;
    const std::jthread other([&] {
      while (count-- > 0) work(count, count % 3);
    });
  }
};

/// A unit that throws when its fuse has burnt down.
struct fused_unit : kbcc::unit::tanh {
  std::atomic<long>* fuse;
  template <kbcc::number T>
  T value(const T& net) const {
    if (--*fuse == 0) throw std::logic_error("from a unit");
    return tanh::value(net);
  }
};

/// Large enough for its sums to be split among threads.
const kbcc::dataset<double>& many_rows() {
  static const auto data = support::random_rows(5000, 24, 3, true);
  return data;
}

template <class Trainer>
  requires std::same_as<Trainer, support::backprop> || std::same_as<Trainer, support::cascade>
Trainer short_run(const kbcc::function<double>& hidden, const kbcc::execution& where) {
  if constexpr (std::same_as<Trainer, support::backprop>) {
    const std::size_t width = std::max<std::size_t>(hidden->inputs(), 2);
    return Trainer(kbcc::layered<double>(24, {{hidden, width}, {kbcc::unit::sigmoid{}, 3}}),
                   many_rows(), {.batch = 2500, .max_epochs = 6, .execution = where});
  } else {
    return Trainer(many_rows(), {.pool = {.candidates = {{hidden, 2}}, .phase = {.max_epochs = 3}},
                                 .phase = {.max_epochs = 3},
                                 .max_recruits = 2,
                                 .execution = where});
  }
}

template <std::movable Trainer>
void check_usable(Trainer& trainer) {
  const double before = reference::loss(trainer.network(), many_rows(), 0, 5000);
  support::check_close(trainer.measure().squared_error, 2 * before, 1e-10);
  const double reported = trainer.train().error.squared_error;
  support::check_close(reported, 2 * reference::loss(trainer.network(), many_rows(), 0, 5000),
                       1e-10);
}

}  // namespace

TEST_CASE_TEMPLATE("threads never change the weights", Trainer, support::backprop,
                   support::cascade) {
  const auto source = kbcc::source("shared", support::random_network(4, 2, 1, 2));
  const auto trained = [&](const kbcc::execution& where) {
    auto trainer = short_run<Trainer>(source, where);
    trainer.train();
    return trainer.network();
  };
  const kbcc::network<double> alone = trained({});
  CHECK((trained({.threads = 2}) == alone));
  CHECK((trained({.threads = 8}) == alone));

  const auto backwards = std::make_shared<backwards_executor>();
  CHECK((trained({.executor = backwards}) == alone));
  CHECK(backwards->runs > 0);

  // Side by side, sharing the source and one pool of threads.
  const kbcc::execution shared = kbcc::execution{.threads = 2}.started();
  bool other_agrees = false;
  std::jthread other([&] { other_agrees = trained(shared) == alone; });
  CHECK((trained(shared) == alone));
  other.join();
  CHECK(other_agrees);
}

TEST_CASE_TEMPLATE("an exception reaches the caller and leaves a usable trainer", Trainer,
                   support::backprop, support::cascade) {
  std::atomic<long> fuse = 0;
  const kbcc::function<double> unit = fused_unit{{}, &fuse};
  short_run<Trainer>(unit, {}).train();
  const long calls = -fuse;
  for (long tenths = 1; tenths <= 10; ++tenths) {
    auto trainer = short_run<Trainer>(unit, {.threads = tenths % 2 == 0 ? 4U : 1U});
    fuse = calls * tenths / 10;
    CHECK_THROWS_WITH_AS(trainer.train(), "from a unit", std::logic_error);
    check_usable(trainer);
  }

  const auto object = [](const auto&...) { throw std::logic_error("from an observer"); };
  for (const kbcc::observer<double>& watcher :
       {kbcc::observer<double>{.on_epoch = object}, {.on_phase = object}}) {
    auto trainer = short_run<Trainer>(unit, {.threads = 2});
    CHECK_THROWS_WITH_AS(trainer.train(watcher), "from an observer", std::logic_error);
    check_usable(trainer);
  }
}
