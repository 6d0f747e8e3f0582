// Bundle: core

#include <utility>

#include "support/samples.hpp"

namespace {

/// C_ko and Q of Rivest and Shultz, for the last hidden block of `grown` and the errors of `start`.
struct plain_covariances {
  reference::numbers entries;
  double q = 0;

  plain_covariances(const kbcc::network<double>& start, const kbcc::network<double>& grown,
                    const kbcc::dataset<double>& data) {
    const kbcc::column_range values = grown.columns_of(grown.blocks().size() - 2);
    const std::size_t outputs = start.outputs();
    reference::numbers value_sums(values.count), error_sums(outputs);
    entries.resize(values.count * outputs);
    for (std::size_t r = 0; r < data.rows(); ++r) {
      const reference::numbers before = reference::columns(start, data, r);
      const reference::numbers after = reference::columns(grown, data, r);
      const double weight = reference::row_weight(data, r);
      for (std::size_t k = 0; k < values.count; ++k)
        value_sums[k] += weight * after[values.first + k];
      for (std::size_t o = 0; o < outputs; ++o) {
        const double y = before[before.size() - outputs + o];
        const double e = (y - data.targets(r, o)) * (0.25 - y * y + 0.1);
        error_sums[o] += weight * e;
        q += weight * e * e;
        for (std::size_t k = 0; k < values.count; ++k)
          entries[k * outputs + o] += weight * after[values.first + k] * e;
      }
    }
    for (std::size_t i = 0; i < entries.size(); ++i)
      entries[i] -=
          value_sums[i / outputs] * error_sums[i % outputs] / static_cast<double>(data.rows());
  }

  [[nodiscard]] double score(const support::either_score& rule) const {
    double sum = 0;
    for (const double c : entries)
      sum += std::holds_alternative<kbcc::score::fahlman>(rule) ? std::abs(c) : c * c;
    return sum / q;
  }
};

std::pair<kbcc::network<double>, kbcc::recruit> recruit_after(
    int epochs, const kbcc::network<double>& start, const kbcc::dataset<double>& data,
    const support::cascade::options& options) {
  support::cascade trainer(start, data, options);
  for (int epoch = 0; epoch < epochs; ++epoch) trainer.input_epoch();
  const kbcc::recruit added = trainer.recruit_best();
  return {trainer.network(), added};
}

/// A pool of one, so that recruiting after the first epoch shows the weights that it drew.
void check_input_epochs(const kbcc::candidate<double>& entry, const kbcc::dataset<double>& data,
                        const support::either_score& score,
                        kbcc::bias_options<kbcc::bias::any> bias) {
  const auto start = support::random_network(3, data.targets.shape(1), 0, 1);
  const support::cascade::options options{
      .pool = {.candidates = {entry}, .score = score, .bias = bias}};
  kbcc::network<double> grown = recruit_after(1, start, data, options).first;
  const std::size_t hidden = grown.blocks().size() - 1;
  const auto links = reference::links(grown, hidden - 1, hidden);
  bias.group = kbcc::unit_group::incoming;
  const auto objective = [&] {
    return plain_covariances(start, grown, data).score(score) -
           reference::penalty(grown, links, bias);
  };
  const double epsilon = 1 / static_cast<double>(data.rows() * (3 + start.hidden_units() + 1));
  std::vector<reference::quickprop> rules(links.size());
  for (int step = 0; step < 2; ++step) {
    const reference::numbers slopes = reference::gradient(links, objective);
    for (std::size_t i = 0; i < links.size(); ++i)
      *links[i].value = reference::retained(links[i], bias) * *links[i].value +
                        rules[i].step(-slopes[i], epsilon, 2);
  }
  const auto [trained, added] = recruit_after(3, start, data, options);
  support::check_same_weights(trained, grown, hidden, 1e-7);
  support::check_close(added.score, objective(), 1e-6);
}

}  // namespace

TEST_CASE("input epochs and scores agree with plain loops") {
  const kbcc::function<double> nested = kbcc::source("nested", support::random_network(2, 3, 1, 6));
  for (const support::either_score& score : {support::either_score{}, {kbcc::score::fahlman{}}}) {
    check_input_epochs({kbcc::unit::sigmoid{}, 1}, support::random_rows(21, 3, 1), score, {});
    check_input_epochs({kbcc::unit::sigmoid{}, 1}, support::random_rows(270, 3, 2), score, {});
    check_input_epochs({kbcc::unit::gaussian{}, 1, 2}, support::random_rows(21, 3, 1, true), score,
                       {});
    check_input_epochs({nested, 1}, support::random_rows(21, 3, 2, true), score, {});
  }
}

TEST_CASE("a bias on candidates groups their incoming weights, and comes off the score") {
  for (const auto& bias : support::biases(0.01)) {
    if (bias.group != kbcc::unit_group::both) continue;
    check_input_epochs({kbcc::unit::tanh{}, 1, 2}, support::random_rows(9, 3, 1), {}, bias);
    check_input_epochs({kbcc::source<double>(reference::swirl{}), 1}, support::random_rows(9, 3, 1),
                       {}, bias);
  }
}

TEST_CASE("the best of a mixed pool is installed, with weights against its covariances") {
  const auto data = support::random_rows(300, 3, 3);
  const kbcc::function<double> source = kbcc::source("old", support::random_network(2, 2, 1, 2));
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const bool fahlman = seed % 2 == 1;
    const auto score =
        fahlman ? support::either_score{kbcc::score::fahlman{0.7}} : support::either_score{};
    const auto start = support::random_network(3, 3, 0, seed);
    const std::vector<kbcc::candidate<double>> entries{
        {kbcc::unit::sigmoid{}, 3}, {source, 2}, {kbcc::unit::sigmoid{}, 2, 2}};
    support::cascade trainer(start, data,
                             {.pool = {.candidates = entries, .score = score}, .seed = seed});
    trainer.input_epoch();
    const double top = std::ranges::max(trainer.input_epoch().scores());
    const kbcc::recruit added = trainer.recruit_best();
    const plain_covariances plain(start, trainer.network(), data);
    CHECK(added.score == top);
    CHECK(added.name == entries[added.candidate].function->name());
    support::check_close(top, plain.score(score), 1e-9);

    const kbcc::block<double>& output = trainer.network().output_block();
    const std::size_t old_columns = start.output_block().reads().count;
    for (std::size_t i = 0; i < plain.entries.size(); ++i) {
      const double weight = output.weight(i % 3, old_columns + i / 3);
      CHECK(weight * plain.entries[i] < 0);
      if (fahlman)
        support::check_close(weight, -0.7 * plain.entries[i] / plain.q, 1e-9);
      else
        CHECK(std::abs(weight) < 1);
    }
    CHECK(output.weight(2, old_columns - 1) == start.output_block().weight(2, old_columns - 1));
    support::check_close(trainer.measure().squared_error,
                         2 * reference::loss(trainer.network(), data, 0, 300), 1e-12);
  }
}

TEST_CASE("a sibling joins the deepest layer, and a descendant's covariance counts 0.8") {
  const std::vector<kbcc::candidate<double>> entries{
      {.function = kbcc::unit::sigmoid{}, .copies = 2, .sibling = true},
      {kbcc::unit::sigmoid{}, 2}};
  support::cascade trainer(support::random_rows(40, 3, 1), {.pool = {.candidates = entries}});
  std::size_t layers = 0;
  std::size_t deepest_starts = 0;
  for (std::size_t round = 0; round < 16; ++round) {
    const auto& pool = trainer.input_epoch();
    for (std::size_t c = 0; c < 4; ++c) CHECK(pool.merit(c) <= pool.merit(*pool.best()));
    const double factor = pool.merit(*pool.best()) / pool.scores()[*pool.best()];
    const bool sibling = trainer.recruit_best().candidate == 0 && round > 0;
    support::check_close(factor, sibling || round == 0 ? 1 : 0.8 * 0.8, 1e-12);
    if (!sibling) {
      ++layers;
      deepest_starts = 3 + round;
    }
    CHECK(trainer.network().blocks()[round].reads().count == deepest_starts);
    CHECK(trainer.network().depth() == layers);
  }
  CHECK(layers > 1);
  CHECK(layers < 16);
}

TEST_CASE("a direct copy computes its source from the start, or follows its input map") {
  const auto data = support::random_rows(9, 3, 1);
  const auto start = support::random_network(3, 1, 0, 1);
  const auto old = support::random_network(2, 1, 1, 2);
  kbcc::candidate<double> entry{.function = kbcc::source("old", old), .copies = 1, .direct = true};
  const auto recruit_value = [&] {
    const auto grown = recruit_after(1, start, data, {.pool = {.candidates = {entry}}}).first;
    return reference::columns(grown, {0.1, 0.2, 0.3})[grown.columns() - 2];
  };
  CHECK(recruit_value() == reference::columns(old, {0.1, 0.2}).back());
  entry.input_map = {{0.0, 0.0, 2.0, 1.0}, {-1.0, 0.0, 0.0, 0.0}};
  support::check_close(recruit_value(), reference::columns(old, {1.6, -0.1}).back(), 1e-12);
}
