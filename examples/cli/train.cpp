#include <algorithm>
#include <filesystem>
#include <set>
#include <thread>
#include <utility>

#include <kbcc/io/read_table.hpp>
#include <kbcc/kbcc.hpp>
#include <kbcc/network/named_unit.hpp>

#include "blas.hpp"
#include "commands.hpp"
#include "files.hpp"
#include "minimal.hpp"
#include "notes.hpp"
#include "print.hpp"
#include "reports.hpp"
#include "table_flags.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

using kbcc::detail::whole_number_in;

/// "NAME:COUNT", or a name alone.
std::pair<std::string, std::size_t> counted(const std::string& text, std::size_t usual) {
  const std::size_t colon = text.rfind(':');
  const auto count =
      colon == std::string::npos ? std::nullopt : whole_number_in(text.substr(colon + 1));
  return count ? std::pair{text.substr(0, colon), *count} : std::pair{text, usual};
}

auto source_entry(const std::string& text) { return counted(text, 4); }

kbcc::candidate<> pool_entry(const std::string& text) {
  const auto [name, copies] = counted(text, 8);
  const auto unit = kbcc::named_unit(name);
  if (!unit || copies == 0)
    throw wrong_call("--pool takes UNIT:COUNT, not '" + text + "'; the units are " +
                     kbcc::unit_names());
  return {*unit, copies};
}

template <kbcc::single_bias... Shapes>
kbcc::bias::any named_bias(const std::string& name, const std::variant<Shapes...>& /*choices*/) {
  std::optional<kbcc::bias::any> found;
  ((name == Shapes::name ? static_cast<void>(found = Shapes{}) : void()), ...);
  if (found) return *found;
  throw wrong_call("--bias is one of" + ((" " + std::string(Shapes::name)) + ...) + ", not '" +
                   name + "'");
}

/// Everything but the files, so that a wrong call is refused before any is read.
kbcc::fit_options<> settings_for(const train_call& call) {
  kbcc::fit_options<> options{
      .method = call.method == "cascade" ? kbcc::method::cascade : kbcc::method::backprop,
      .paper = call.paper,
      .exact = call.exact,
      .effort = call.effort == "quick"  ? kbcc::effort::quick
                : call.effort == "best" ? kbcc::effort::best
                                        : kbcc::effort::normal,
      .direct = call.direct,
      .max_recruits = call.max_recruits,
      .max_units = call.max_units,
      .hidden = call.hidden,
      .epochs = call.epochs,
      .prune = call.prune,
      .strength = call.strength,
      .max_seconds = call.max_seconds,
      .seed = call.seed,
      .execution = {.threads =
                        call.threads.value_or(std::max(1U, std::thread::hardware_concurrency()))},
      .cancel = &terminal::interrupted};
  kbcc::copy_column_options(call.table.columns, options);
  if (!call.bias.empty()) options.bias = named_bias(call.bias, kbcc::bias::any{});
  if (!call.batch.empty()) {
    options.batch = call.batch == "all" ? kbcc::all_rows : whole_number_in(call.batch);
    if (!options.batch)
      throw wrong_call("--batch takes a number of rows or 'all', not '" + call.batch + "'");
  }
  for (const std::string& entry : call.pool) options.pool.push_back(pool_entry(entry));
  if (!call.effort.empty() && (call.method != "cascade" || call.paper || call.exact))
    throw wrong_call("--effort is for the default method, without --paper or --exact");
  if (call.folds && *call.folds < 2) throw wrong_call("--folds must be 2 or more");

  // Stand-ins for the files let the library's own rules judge the call.
  kbcc::fit_options<> trial = options;
  const kbcc::model<> stand_in(kbcc::layered(1, {{kbcc::unit::linear{}, 1}}));
  for (const std::string& source : call.sources)
    trial.sources.emplace_back(source, stand_in, source_entry(source).second);
  if (!call.from.empty()) trial.from = stand_in;
  if (!call.validation.empty()) trial.validation.emplace();
  judge_call([&] {
    trial.validate();
    if (call.method == "minimal") minimal_options(call.minimal, trial).validate();
  });
  options.execution.threads = reserve_blas_memory(options.execution.threads);
  judge_call([&] { options.execution = options.execution.started(); });
  return options;
}

/// `--max-seconds` is for the whole command. With `--folds` the model itself gets this share.
constexpr double time_share_beside_folds = 0.5;

struct time_budget {
  std::optional<double> seconds;
  kbcc::detail::stopwatch clock{};

  /// A share of what is left, which is never quite nothing.
  [[nodiscard]] std::optional<double> left(double share) const {
    if (!seconds) return std::nullopt;
    return std::max(share * (*seconds - clock.seconds()), 1e-9);
  }
};

/// Refuses any file that could not be written, or would destroy another of the call's. Only the
/// new model may replace an old one.
void check_outputs(const train_call& call) {
  std::vector<std::string> inputs{call.data, call.test, call.validation};
  if (!call.output.empty()) check_output(call.output, inputs);
  inputs.push_back(call.from);
  for (const std::string& source : call.sources) inputs.push_back(source_entry(source).first);

  namespace fs = std::filesystem;
  std::set<fs::path> written;
  std::error_code unresolved;
  for (const std::string* path : {&call.output, &call.report, &call.history, &call.minimal.plot}) {
    if (path->empty()) continue;
    if (path != &call.output) check_output(*path, inputs);
    if (!written.insert(fs::weakly_canonical(fs::absolute(*path), unresolved)).second)
      throw wrong_call("two of the outputs would be written to " + *path);
  }
}

void load_models_into(kbcc::fit_options<>& options, const train_call& call,
                      const kbcc::table& rows) {
  for (const std::string& source : call.sources) {
    const auto [path, copies] = source_entry(source);
    options.sources.emplace_back(std::filesystem::path(path).stem().string(), load_model(path),
                                 copies);
  }
  if (!call.from.empty()) options.from = suited_to(rows, load_model(call.from));
  // A FANN network knows no table. Taking its 0s and 1s for a new task would discard its outputs.
  if (options.from && options.from->encoding().columns.empty() && !options.task)
    options.task = options.from->encoding().task();
}

/// Throws what `evaluate` would. `encode` would too, but takes a number for each row and class.
void check_scorable(const kbcc::encoding& columns, const kbcc::table& rows) {
  const kbcc::detail::matched_table matched(columns, rows, true);
  const kbcc::detail::target_rows labelled(columns, matched.data, matched.columns);
  labelled.require_a_known_class();
  static_cast<void>(kbcc::detail::encode_without_targets<float>(labelled));
}

/// Reads the validation and test rows as the model will, and refuses now what would otherwise fail
/// only after training.
std::optional<kbcc::table> read_other_rows(const train_call& call, kbcc::fit_options<>& options,
                                           const kbcc::table& rows) {
  if (!call.folds && call.test.empty() && call.validation.empty()) return {};
  const kbcc::fit_preview ahead = kbcc::preview(
      rows,
      call.method == "minimal" ? minimal_options(call.minimal, options).for_training() : options);
  if (call.folds > ahead.rows)
    throw std::runtime_error("--folds " + std::to_string(*call.folds) + " is more than the " +
                             std::to_string(ahead.rows) + " usable rows of " + rows.origin().name);
  const auto read = [&](const std::string& path) -> std::optional<kbcc::table> {
    if (path.empty()) return {};
    kbcc::table other = read_table(path, call.table, ahead.encoding);
    check_scorable(ahead.encoding, other);
    return other;
  };
  options.validation = read(call.validation);
  return read(call.test);
}

/// Rows of weight 0 are no part of the training rows' score.
kbcc::evaluation training_score(const kbcc::model<>& model, const kbcc::table& rows,
                                const std::string& weight_column) {
  const auto kept = kbcc::detail::weighted_rows(rows, {.weight_column = weight_column});
  if (kept.size() == rows.rows()) return kbcc::evaluate(model, rows);
  return kbcc::evaluate(model, rows.select(kept));
}

}  // namespace

void train(const train_call& call) {
  const time_budget budget{call.max_seconds};
  check_minimal_flags(call);
  check_table_flags(call.table, {call.data, call.test, call.validation});
  kbcc::fit_options<> options = settings_for(call);
  check_outputs(call);
  const kbcc::table rows = read_table(call.data, call.table);
  load_models_into(options, call, rows);
  const std::optional<kbcc::table> test_rows = read_other_rows(call, options, rows);

  std::optional<terminal> screen(std::in_place);
  kbcc::history<> run;
  const bool records = !call.report.empty() || !call.history.empty();
  options.observer = records ? run.observer(screen->observer()) : screen->observer();
  options.max_seconds = budget.left(call.folds ? time_share_beside_folds : 1);
  std::optional<kbcc::minimized<>> shrunk;
  if (call.method == "minimal")
    shrunk = kbcc::minimize(rows, minimal_options(call.minimal, options));
  const kbcc::fitted<> model = shrunk ? kbcc::fitted<>(*shrunk) : kbcc::fit(rows, options);
  if (model.summary().stopped_untrained)
    throw std::runtime_error(
        "training was stopped before it had learned anything, so nothing was written");
  if (!call.output.empty()) save_model(model, call.output);

  training_outcome outcome{model, score_sheet(training_score(model, rows, options.weight_column))};
  options.observer = screen->observer();  // cross-validation is no part of the record
  options.max_seconds = budget.left(1);
  if (call.folds)
    if (auto scored = kbcc::cross_validate(rows, *call.folds, options); scored.complete)
      outcome.cross_validation.emplace(std::move(scored.pooled));
  screen.reset();
  if (call.folds && !outcome.cross_validation)
    print_notes({kbcc::remark("Cross-validation was stopped before it was complete.")});

  if (test_rows) {
    outcome.test.emplace(kbcc::evaluate(model, *test_rows));
    print_notes(outcome.test->notes);
  }
  if (shrunk) outcome.shrinking = score_path(call.minimal, shrunk->shrinkage(), test_rows);
  print(outcome, call.json);
  write_reports(call, outcome, run, rows, test_rows ? &*test_rows : nullptr);
}

}  // namespace cli
