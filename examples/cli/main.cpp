// The kbcc program: its flags and exit statuses.

#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <map>
#include <new>

#include "commands.hpp"
#include "number_flags.hpp"
#include "table_flags.hpp"
#include "text.hpp"

namespace {

using cli::decimal_number;
using cli::whole_number;

constexpr const char* data_help = "A text table, ARFF, LIBSVM or FANN data, perhaps in gzip; or -";
constexpr const char* model_help = "A saved model, or a FANN network";

/// `app.add_option` for a flag that takes one of a few words.
template <class Value>
CLI::Option* add_choice(CLI::App& app, const char* name, std::optional<Value>& value,
                        const std::map<std::string, Value>& words, const char* help) {
  const auto set = [&value, words](const std::string& word) { value = words.at(word); };
  return app.add_option_function<std::string>(name, set, help)
      ->type_name("")
      ->check(CLI::IsMember(words));
}

CLI::Option* add_list(CLI::App& app, const char* name, auto& values, const char* help) {
  return app.add_option(name, values, help)->delimiter(',')->allow_extra_args(false);
}

char separator_named(const std::string& name) {
  if (name == "tab" || name == "\\t") return '\t';
  if (name == "space") return ' ';
  if (name.size() == 1) return name[0];
  throw cli::wrong_call("--separator takes one character, tab or space, not '" + name + "'");
}

void add_table_flags(CLI::App& app, cli::table_flags& flags) {
  using enum kbcc::date_order;
  kbcc::encoding_options& columns = flags.columns;
  const auto set_separator = [&flags](const std::string& name) {
    flags.reading.separator = separator_named(name);
  };
  for (CLI::Option* option :
       {add_list(app, "--categories", columns.categories, "Columns that hold categories")
            ->type_name("COLUMN,..."),
        add_list(app, "--numbers", columns.numbers, "Columns that hold numbers")
            ->type_name("COLUMN,..."),
        add_list(app, "--dates", columns.dates, "Columns that hold dates or times")
            ->type_name("COLUMN,..."),
        add_choice(app, "--date-order", columns.date_order,
                   {{"dmy", day_first}, {"mdy", month_first}, {"ymd", year_first}},
                   "Of a date such as 03/04/05"),
        add_list(app, "--missing", columns.missing, "Texts or numbers that mark a missing cell")
            ->type_name("TEXT,..."),
        add_choice(app, "--header", flags.reading.header, {{"yes", true}, {"no", false}},
                   "Whether the first row names the columns"),
        app.add_option_function<std::string>("--separator", set_separator,
                                             "One character, tab or space")
            ->type_name("X"),
        add_choice(app, "--decimal", flags.reading.decimal, {{".", '.'}, {",", ','}},
                   "The decimal mark"),
        app.add_option("--encoding", flags.encoding,
                       "Such as WINDOWS-1252 or UTF-16; default: UTF-8")
            ->type_name("NAME")})
    option->group("Reading tables");
}

void add_train(CLI::App& app, cli::train_call& call) {
  CLI::App& train = *app.add_subcommand("train", "Learn a table's target");
  const auto list = [&](const char* name, auto& values, const char* help) {
    return add_list(train, name, values, help);
  };
  const auto number = [&](const char* name, auto& value, const char* help) {
    return train.add_option(name, value, help)->type_name("X")->check(decimal_number());
  };
  const auto count = [&](const char* name, auto& value, const char* help) {
    return train.add_option(name, value, help)->type_name("N")->transform(whole_number());
  };
  const auto text = [&](const char* name, std::string& value, const char* type, const char* help) {
    return train.add_option(name, value, help)->type_name(type);
  };
  text("DATA", call.data, "", data_help)->required();
  text("-o,--output", call.output, "MODEL", "Save the model");
  text("--method", call.method, "", "Default: cascade")
      ->check(CLI::IsMember({"cascade", "backprop", "minimal"}));
  text("--test", call.test, "FILE", "Also report on these rows");
  list("--target", call.table.columns.targets, "By name, or number from 1; default: the last")
      ->type_name("COLUMN,...");
  list("--ignore", call.table.columns.ignore, "Columns to leave out")->type_name("COLUMN,...");
  add_choice(train, "--task", call.table.columns.task,
             {{"classify", kbcc::task::classify}, {"regress", kbcc::task::regress}},
             "Default: by the target's values");
  text("--weights", call.table.columns.weight_column, "COLUMN", "Each row's weight");
  text("--groups", call.table.columns.groups, "COLUMN", "Rows that must stay in one fold");
  text("--validation", call.validation, "FILE", "Choose the size by these rows");
  count("--folds", call.folds, "Also cross-validate");
  train.add_flag("--paper", call.paper, "The paper's own algorithm");
  train.add_flag("--exact", call.exact, "Learn every row, holding none out");
  text("--effort", call.effort, "", "Default: normal")
      ->check(CLI::IsMember({"quick", "normal", "best"}));
  text("--from", call.from, "MODEL", "Start from this model");
  text("--bias", call.bias, "NAME", "none, decay, quadratic, rumelhart, hyperbolic or exponential");
  number("--strength", call.strength, "Of the bias");
  number("--max-seconds", call.max_seconds, "A budget of time");
  count("--seed", call.seed, "Default: 1");
  count("--threads", call.threads, "Default: every core");
  text("--report", call.report, "FILE", "Write a report of the run, as HTML");
  text("--history", call.history, "FILE", "Write each epoch, phase and recruit, as CSV");
  train.add_flag("--json", call.json, "Print the summary as JSON");
  add_table_flags(train, call.table);

  list("--pool", call.pool, "Unit candidates, as sigmoid:6,gaussian:2")
      ->type_name("UNIT:N,...")
      ->group("Cascade");
  train.add_option("--source", call.sources, "A model to recruit; repeatable")
      ->type_name("MODEL[:COPIES]")
      ->allow_extra_args(false)
      ->group("Cascade");
  train.add_flag("--direct", call.direct, "With --paper: connect one copy of each source directly")
      ->group("Cascade");
  count("--max-recruits", call.max_recruits, "A budget of recruits")->group("Cascade");
  count("--max-units", call.max_units, "A budget of hidden units")->group("Cascade");
  list("--hidden", call.hidden, "Layer sizes; for minimal, those to start from")
      ->type_name("N,...")
      ->transform(whole_number())
      ->group("Back-propagation");
  count("--epochs", call.epochs, "Exactly so many")->group("Back-propagation");
  text("--batch", call.batch, "N|all", "Rows a step")->group("Back-propagation");
  train.add_flag("--prune", call.prune, "Remove the units that are not functional")
      ->group("Back-propagation");
  number("--tolerance", call.minimal.tolerance, "The share by which the error may rise")
      ->group("Minimal");
  count("--size", call.minimal.size, "Pick the network of so many hidden units")->group("Minimal");
  text("--unit", call.minimal.unit, "NAME", "The hidden unit to start with")->group("Minimal");
  train.add_flag("--path", call.minimal.path, "Print the error of each size")->group("Minimal");
  text("--plot", call.minimal.plot, "FILE.svg", "Draw the error of each size")->group("Minimal");
  train.callback([&call] { cli::train(call); });
}

int run(int argc, char** argv) {
  CLI::App app("Neural networks that choose their own size.", "kbcc");
  app.require_subcommand(1);
  app.set_version_flag("--version", "kbcc " KBCC_VERSION);
  cli::train_call call;
  add_train(app, call);

  cli::model_call use;
  const auto on_model = [&](const char* name, const char* help, bool with_data) {
    CLI::App* command = app.add_subcommand(name, help);
    command->add_option("MODEL", use.model, model_help)->required();
    if (!with_data) return command;
    command->add_option("DATA", use.data, data_help)->required();
    add_table_flags(*command, use.table);
    return command;
  };
  on_model("predict", "Print a prediction for each row, as CSV", true)->callback([&] {
    cli::predict(use);
  });
  on_model("test", "Score a model on rows with known targets", true)
      ->callback([&] { cli::test(use); })
      ->add_flag("--json", use.json, "Print the scores as JSON");
  on_model("inspect", "Describe a model", false)->callback([&] { cli::inspect(use.model); });

  cli::export_call exported;
  CLI::App& exports = *app.add_subcommand("export", "Write a model in another format");
  exports.add_option("MODEL", exported.model, model_help)->required();
  exports
      .add_option("-o,--output", exported.output,
                  "By extension: .onnx .c .net .svg .dot .json .html")
      ->type_name("FILE")
      ->required();
  exports.add_option("--prefix", exported.prefix, "Of the names in a .c file; default: model");
  exports.add_option("--test", exported.test, "Rows for an .html report to measure the model on")
      ->type_name("FILE");
  add_table_flags(exports, exported.table);
  exports.callback([&] {
    cli::check_table_flags(exported.table, {exported.test});
    cli::export_model(exported);
  });

  std::string problem;
  std::optional<std::size_t> size;
  CLI::App& generate =
      *app.add_subcommand("generate", "Print one of the papers' problems as a table");
  generate.add_option("PROBLEM", problem)
      ->required()
      ->check(CLI::IsMember({"parity", "chessboard", "spirals"}));
  generate.add_option("N", size, "Bits, squares a side, or points a spiral")
      ->transform(whole_number());
  generate.callback([&] { cli::generate(problem, size); });

  if (argc == 1) {
    std::cerr << app.help();
    return 2;
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& fault) {
    return app.exit(fault) == 0 ? 0 : 2;
  }
  cli::flush_output();
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const cli::wrong_call& fault) {
    std::cerr << "kbcc: " << cli::visible_lines(fault.what())
              << "\nRun with --help for more information.\n";
    return 2;
  } catch (const std::bad_alloc&) {
    std::cerr << "kbcc: out of memory\n";
  } catch (const std::exception& fault) {
    std::cerr << "kbcc: " << cli::visible_lines(fault.what()) << '\n';
  }
  return 1;
}
