// The kbcc program: its flags and exit statuses.

#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <new>

#include "commands.hpp"

namespace {

/// CLI11 alone would read -1 as a huge count.
CLI::Validator whole_number() {
  return {[](const std::string& text) {
            const bool digits = !text.empty() && text.size() < 20 &&
                                text.find_first_not_of("0123456789") == std::string::npos;
            return digits ? std::string() : "expected a whole number, got " + text;
          },
          ""};
}

void add_train(CLI::App& app, cli::train_call& call) {
  CLI::App& train = *app.add_subcommand("train", "Learn a table's target");
  const auto list = [&](const char* name, auto& values, const char* help) {
    return train.add_option(name, values, help)->delimiter(',')->allow_extra_args(false);
  };
  const auto count = [&](const char* name, auto& value, const char* help) {
    return train.add_option(name, value, help)->type_name("N")->check(whole_number());
  };
  const auto text = [&](const char* name, std::string& value, const char* type, const char* help) {
    return train.add_option(name, value, help)->type_name(type);
  };
  text("DATA", call.data, "", "A text table, or FANN data")->required();
  text("-o,--output", call.output, "MODEL", "Save the model");
  text("--method", call.method, "", "Default: cascade")
      ->check(CLI::IsMember({"cascade", "backprop", "minimal"}));
  text("--test", call.test, "FILE", "Also report on these rows");
  list("--target", call.targets, "By name, or number from 1; default: the last")
      ->type_name("COLUMN,...");
  list("--ignore", call.ignore, "Columns to leave out")->type_name("COLUMN,...");
  text("--task", call.task, "", "Default: by the target's values")
      ->check(CLI::IsMember({"classify", "regress"}));
  text("--weights", call.weights, "COLUMN", "Each row's weight");
  text("--validation", call.validation, "FILE", "Choose the size by these rows");
  count("--folds", call.folds, "Also cross-validate");
  train.add_flag("--paper", call.paper, "The paper's own algorithm");
  train.add_flag("--exact", call.exact, "Learn every row, holding none out");
  text("--from", call.from, "MODEL", "Start from this model");
  text("--bias", call.bias, "NAME", "none, decay, quadratic, rumelhart, hyperbolic or exponential");
  train.add_option("--strength", call.strength, "Of the bias");
  train.add_option("--max-seconds", call.max_seconds, "A budget of time");
  count("--seed", call.seed, "Default: 1");
  count("--threads", call.threads, "Default: every core");
  text("--report", call.report, "FILE", "Write a report of the run, as HTML");
  text("--history", call.history, "FILE", "Write each epoch, phase and recruit, as CSV");
  train.add_flag("--json", call.json, "Print the summary as JSON");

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
      ->check(whole_number())
      ->group("Back-propagation");
  count("--epochs", call.epochs, "Exactly so many")->group("Back-propagation");
  text("--batch", call.batch, "N|all", "Rows a step")->group("Back-propagation");
  train.add_flag("--prune", call.prune, "Remove the units that are not functional")
      ->group("Back-propagation");
  train.add_option("--tolerance", call.minimal.tolerance, "The share by which the error may rise")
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

  std::string model;
  std::string data;
  const auto on_model = [&](const char* name, const char* help, bool with_data) {
    CLI::App* command = app.add_subcommand(name, help);
    command->add_option("MODEL", model, "A saved model, or a FANN network")->required();
    if (with_data) command->add_option("DATA", data, "A text table, or FANN data")->required();
    return command;
  };
  on_model("predict", "Print a prediction for each row, as CSV", true)->callback([&] {
    cli::predict(model, data);
  });
  on_model("test", "Score a model on rows with known targets", true)
      ->callback([&] { cli::test(model, data, call.json); })
      ->add_flag("--json", call.json, "Print the scores as JSON");
  on_model("inspect", "Describe a model", false)->callback([&] { cli::inspect(model); });

  cli::export_call exported;
  CLI::App& exports = *app.add_subcommand("export", "Write a model in another format");
  exports.add_option("MODEL", exported.model, "A saved model, or a FANN network")->required();
  exports
      .add_option("-o,--output", exported.output,
                  "By extension: .onnx .c .net .svg .dot .json .html")
      ->type_name("FILE")
      ->required();
  exports.add_option("--prefix", exported.prefix, "Of the names in a .c file; default: model");
  exports.add_option("--test", exported.test, "Rows for an .html report to measure the model on")
      ->type_name("FILE");
  exports.callback([&] { cli::export_model(exported); });

  std::optional<std::size_t> size;
  CLI::App& generate =
      *app.add_subcommand("generate", "Print one of the papers' problems as a table");
  generate.add_option("PROBLEM", data)
      ->required()
      ->check(CLI::IsMember({"parity", "chessboard", "spirals"}));
  generate.add_option("N", size, "Bits, squares a side, or points a spiral")->check(whole_number());
  generate.callback([&] { cli::generate(data, size); });

  if (argc == 1) {
    std::cerr << app.help();
    return 2;
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& fault) {
    return app.exit(fault) == 0 ? 0 : 2;
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const cli::wrong_call& fault) {
    std::cerr << "kbcc: " << fault.what() << "\nRun with --help for more information.\n";
    return 2;
  } catch (const std::bad_alloc&) {
    std::cerr << "kbcc: out of memory\n";
  } catch (const std::exception& fault) {
    std::cerr << "kbcc: " << fault.what() << '\n';
  }
  return 1;
}
