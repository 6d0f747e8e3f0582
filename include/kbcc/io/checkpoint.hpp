#pragma once

// A trainer in a file, from which its run goes on as if it had never stopped. It needs
// nlohmann/json.

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

#include <kbcc/data/dataset.hpp>
#include <kbcc/detail/archive.hpp>
#include <kbcc/detail/policy.hpp>
#include <kbcc/io/json.hpp>

namespace kbcc {

template <class Trainer>
concept resumable = requires(Trainer trainer, detail::archive io) {
  trainer.exchange(io);
  { trainer.settings() } -> std::same_as<const typename Trainer::options&>;
};

namespace detail {

template <resumable Trainer>
using real_of =
    typename std::remove_cvref_t<decltype(std::declval<Trainer>().network())>::value_type;

/// Change the number whenever an `exchange` changes.
inline constexpr std::string_view checkpoint_heading = "kbcc checkpoint 2\n";

/// As 20 digits. Standard libraries hash differently, but a checkpoint is for one build anyway.
inline std::string checksum(std::string_view bytes) {
  const std::string digits = concat(std::hash<std::string_view>()(bytes));
  return std::string(20 - digits.size(), '0') + digits;
}

template <std::copy_constructible Policy>
std::string_view chosen_type(const Policy& policy) {
  if constexpr (requires { policy.type_name(); }) return policy.type_name();
  return visit_policy(policy, [](const auto& chosen) { return typeid(chosen).name(); });
}

/// The options that decide what the saved numbers mean.
template <resumable Trainer>
void expect_options(archive& io, const typename Trainer::options& options) {
  io.expect(typeid(Trainer).name(), "type of trainer");
  io.expect(chosen_type(options.loss), "loss");
  io.expect(chosen_type(options.bias.shape), "bias");
  if constexpr (requires { options.pool; }) {
    io.expect(chosen_type(options.solver), "solver");
    io.expect(chosen_type(options.pool.score), "score");
    io.expect(chosen_type(options.pool.optimizer), "optimizer for the pool");
    std::string pool;
    for (const auto& entry : options.pool.candidates) {
      pool += concat(entry.function->name(), ' ', entry.copies, ' ', entry.units,
                     entry.sibling ? " sibling\n" : "\n");
      if (const auto* nested = as_network(entry.function))
        pool += checksum(format_model(model(*nested->network())));
    }
    io.expect(pool, "list of candidates");
  } else {
    io.expect(chosen_type(options.optimizer), "optimizer");
  }
}

/// The units and formulas that the options name, which a file keeps by name alone.
template <resumable Trainer, real Real>
void add_functions(const typename Trainer::options& options, std::vector<function<Real>>& own) {
  own.push_back(options.output);
  if constexpr (requires { options.pool; }) {
    for (const auto& entry : options.pool.candidates)
      if (!as_network(entry.function)) own.push_back(entry.function);
  } else {
    own.push_back(options.unit);
  }
}

/// Rows that any trainer accepts, to make room for the saved ones.
template <real Real>
dataset<Real> blank_rows(const network<Real>& net, std::size_t rows) {
  dataset<Real> blank{xt::xtensor<Real, 2>({rows, net.inputs()}, 0),
                      xt::xtensor<Real, 2>({rows, net.outputs()}, 0)};
  const auto high = static_cast<Real>(net.output_block().function().range().high);
  for (std::size_t r = 0; r < rows; ++r) blank.targets(r, 0) = high;
  return blank;
}

template <resumable Trainer, real Real>
Trainer read_trainer(archive io, typename Trainer::options options,
                     std::vector<function<Real>> own) {
  expect_options<Trainer>(io, options);
  add_functions<Trainer>(options, own);
  std::string text;
  io(io.resized(text));
  const model<Real> saved = parse_model<Real>(text, own, "its network");
  const network<Real>& net = saved.network();
  const std::size_t rows = io.number(0);
  archive::require(rows <= io.left() / ((net.inputs() + net.outputs()) * sizeof(Real)));
  Trainer trainer = [&] {
    if constexpr (std::constructible_from<Trainer, network<Real>, typename Trainer::options>)
      if (rows == 0) return Trainer(net, std::move(options));
    return Trainer(net, blank_rows(net, rows), std::move(options));
  }();
  trainer.exchange(io);
  archive::require(io.left() == 0);
  return trainer;
}

}  // namespace detail

/// The network, the rows, the optimizers' memory, the pool and the random numbers: everything but
/// the options. It may be taken between steps or from any observer.
template <resumable Trainer>
std::string format_checkpoint(const Trainer& trainer) {
  detail::archive io;
  detail::expect_options<Trainer>(io, trainer.settings());
  std::string text = format_model(model(trainer.network()));
  io(io.resized(text));
  io.number(trainer.rows());
  const_cast<Trainer&>(trainer).exchange(io);  // which only reads, given an archive that saves
  return detail::concat(detail::checkpoint_heading, detail::checksum(io.written()), io.written());
}

/// `options` must be those that the saved trainer had, though its limits and threads may differ.
/// `own` supplies the program's own units and sources that the options do not hold.
template <resumable Trainer>
Trainer parse_checkpoint(std::string_view bytes, typename Trainer::options options = {},
                         std::vector<function<detail::real_of<Trainer>>> own = {},
                         std::string_view name = "the checkpoint") {
  try {
    if (!bytes.starts_with(detail::checkpoint_heading))
      detail::fail("it is not a checkpoint of this release of kbcc");
    bytes.remove_prefix(detail::checkpoint_heading.size());
    const std::string_view sum = bytes.substr(0, detail::checksum({}).size());
    bytes.remove_prefix(sum.size());
    if (sum != detail::checksum(bytes)) detail::fail("it is damaged or cut short");
    return detail::read_trainer<Trainer>(detail::archive(bytes), std::move(options),
                                         std::move(own));
  } catch (const error& cause) {
    detail::fail("cannot resume from ", name, ": ", cause.what());
  }
}

/// Writes the whole file, or throws and leaves the old one as it was.
template <resumable Trainer>
void save_checkpoint(const Trainer& trainer, const std::filesystem::path& path) {
  const std::string bytes = format_checkpoint(trainer);
  if (bytes.size() >= detail::max_file_bytes)
    detail::fail("cannot write '", path.string(), "': it would pass the limit of 2 GiB");
  detail::write_file(path, bytes);
}

template <resumable Trainer>
Trainer load_checkpoint(const std::filesystem::path& path, typename Trainer::options options = {},
                        std::vector<function<detail::real_of<Trainer>>> own = {}) {
  return parse_checkpoint<Trainer>(detail::read_file(path), std::move(options), std::move(own),
                                   "'" + path.string() + "'");
}

}  // namespace kbcc
