// Times epochs, files, figures and analyses on networks of very different shapes, and prints a
// Markdown table of processor milliseconds. Usage: kbcc-features [ROW_NAME_PART [SHAPE_NAME_PART]]

#include <algorithm>
#include <ctime>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

#include <kbcc/analysis/contributions.hpp>
#include <kbcc/analysis/input_gradients.hpp>
#include <kbcc/analysis/lesion.hpp>
#include <kbcc/analysis/principal_components.hpp>
#include <kbcc/backprop/trainer.hpp>
#include <kbcc/cascade/trainer.hpp>
#include <kbcc/io/c.hpp>
#include <kbcc/io/checkpoint.hpp>
#include <kbcc/io/dot.hpp>
#include <kbcc/io/fann_network.hpp>
#include <kbcc/io/html.hpp>
#include <kbcc/io/onnx.hpp>

namespace {

using kbcc::unit::sigmoid;

/// A network, and rows that it gets nearly right.
struct shape {
  shape(std::string title, const kbcc::network<>& made, std::size_t count)
      : name(std::move(title)), net(made), model(made) {
    kbcc::random_generator random(1);
    data.inputs.resize({count, net.inputs()});
    for (float& x : data.inputs.storage()) x = static_cast<float>(random.within(1));
    data.targets = net.predict(data.inputs);
    for (float& t : data.targets.storage()) t = t > 0 ? 0.5F : -0.5F;
    rows = kbcc::make_table(data.inputs, data.targets);
  }

  std::string name;
  kbcc::network<> net;
  kbcc::model<> model;
  kbcc::dataset<> data;
  kbcc::table rows;
};

kbcc::network<> cascade(std::size_t inputs, std::size_t recruits) {
  kbcc::network<> net(inputs);
  kbcc::random_generator random(1);
  for (std::size_t r = 0; r <= recruits; ++r) {
    kbcc::block<> unit(sigmoid{}, {0, net.columns()}, 1);
    unit.randomize(random, 0.5);
    net.add(unit);
  }
  return net;
}

kbcc::network<> nested(std::size_t depth) {
  kbcc::network<> net = kbcc::layered(2, {{sigmoid{}, 2}});
  while (depth-- > 0) net = kbcc::layered(2, {{kbcc::source("inner", net), 2}, {sigmoid{}, 2}});
  return net;
}

/// The least of the calls that fit in a fifth of a second, or the only one.
template <std::invocable Work>
double milliseconds(const Work& work) {
  double least = 1e300;
  for (double spent = 0; spent < 200;) {
    const std::clock_t start = std::clock();
    [[maybe_unused]] const auto result = work();
    const double taken = 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    least = std::min(least, taken);
    spent += std::max(taken, 1.0);
  }
  return least;
}

struct feature {
  std::string name;
  std::function<double(const shape&)> time;
};

feature timed(std::string name, auto work) {
  return {std::move(name),
          [work](const shape& s) { return milliseconds([&] { return work(s); }); }};
}

/// Times `work` on what `prepare` gave.
feature timed(std::string name, auto prepare, auto work) {
  return {std::move(name), [prepare, work](const shape& s) {
            auto prepared = prepare(s);
            return milliseconds([&] { return work(prepared); });
          }};
}

std::vector<feature> features() {
  using on = const shape&;
  using text = const std::string&;
  const auto json = [](on s) { return kbcc::format_model(s.model); };
  const auto fann = [](on s) { return kbcc::format_fann_network(s.model); };
  const auto trainer = [](on s) { return kbcc::backprop_trainer<>(s.net, s.data); };
  const auto hidden = [](on s) { return s.net.hidden_values(s.data.inputs); };
  const auto batches_of = [](std::size_t batch) {
    return [batch](on s) { return kbcc::backprop_trainer<>(s.net, s.data, {.batch = batch}); };
  };
  const auto pool_of = [](std::size_t copies) {
    return [copies](on s) {
      return kbcc::cascade_trainer<>(s.net, s.data,
                                     {.pool = {.candidates = {{sigmoid{}, copies}}}});
    };
  };
  const auto epoch = [](auto& t) { return t.epoch(); };
  const auto input_epoch = [](auto& t) { return t.input_epoch().epochs(); };
  return {
      timed("predict", [](on s) { return s.net.predict(s.data.inputs); }),
      timed("epoch, batch 1", batches_of(1), epoch),
      timed("epoch, batch 50", batches_of(50), epoch),
      timed("epoch, all rows", batches_of(kbcc::all_rows), epoch),
      timed("input_epoch, pool 1", pool_of(1), input_epoch),
      timed("input_epoch, pool 16", pool_of(16), input_epoch),
      timed("format_model", json),
      timed("parse_model", json, [](text saved) { return kbcc::parse_model(saved); }),
      timed("format_checkpoint", trainer, [](const auto& t) { return kbcc::format_checkpoint(t); }),
      timed(
          "parse_checkpoint", [=](on s) { return kbcc::format_checkpoint(trainer(s)); },
          [](text saved) { return kbcc::parse_checkpoint<kbcc::backprop_trainer<>>(saved); }),
      timed("format_onnx", [](on s) { return kbcc::format_onnx(s.model); }),
      timed("format_c", [](on s) { return kbcc::format_c(s.model); }),
      timed("format_fann_network", fann),
      timed("parse_fann_network", fann, [](text saved) { return kbcc::parse_fann_network(saved); }),
      timed("format_dot", [](on s) { return kbcc::format_dot(s.model); }),
      timed("format_svg", [](on s) { return kbcc::format_svg(s.model); }),
      timed("format_report", [](on s) { return kbcc::format_report(s.model, {.test = &s.rows}); }),
      timed("measure", [](on s) { return kbcc::measure(s.net, s.data); }),
      timed("part_effects",
            [](on s) { return kbcc::part_effects(s.net, s.data.inputs, hidden_parts(s.net)); }),
      timed("contributions", [](on s) { return kbcc::signed_contributions(s.net, s.data); }),
      timed("principal_components", hidden,
            [](const auto& values) { return kbcc::principal_components(values, {.count = 3}); }),
      timed("input_gradients", [](on s) { return kbcc::input_gradients(s.net, s.data.inputs); }),
      timed("lesion_test", [](on s) { return kbcc::lesion_test(s.net, s.data); })};
}

}  // namespace

int main(int argc, char** argv) try {
  const auto wanted = [&](int argument, const std::string& name) {
    return argc <= argument || name.find(argv[argument]) != std::string::npos;
  };
  std::vector<shape> shapes;
  const auto add = [&](const std::string& name, const kbcc::network<>& net, std::size_t rows) {
    if (wanted(2, name)) shapes.emplace_back(name, net, rows);
  };
  add("1-1-1", cascade(1, 1), 1000);
  add("2000-500-1", kbcc::layered(2000, {{sigmoid{}, 500}, {sigmoid{}, 1}}), 1000);
  add("20-64-200", kbcc::layered(20, {{sigmoid{}, 64}, {sigmoid{}, 200}}), 1000);
  add("100 recruits", cascade(20, 100), 1000);
  add("nested 900 deep", nested(900), 1000);
  add("10-32-1, a million rows", kbcc::layered(10, {{sigmoid{}, 32}, {sigmoid{}, 1}}), 1000000);

  std::string rule = "|---|";
  std::cout << "| |";
  for (const shape& each : shapes) {
    std::cout << ' ' << each.name << " |";
    rule += "---|";
  }
  std::cout << '\n' << rule << '\n';
  for (const feature& row : features()) {
    if (!wanted(1, row.name)) continue;
    std::cout << "| `" << row.name << "` |";
    for (const shape& each : shapes)
      std::cout << ' ' << kbcc::detail::number_label(row.time(each), 3) << " |" << std::flush;
    std::cout << '\n';
  }
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
