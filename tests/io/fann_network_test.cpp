// Bundle: io
// Against FANN itself, in both directions.

#include <doctest/doctest.h>
#include <floatfann.h>

#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include <kbcc/analysis/gradient_check.hpp>
#include <kbcc/io/fann_network.hpp>
#include <kbcc/io/json.hpp>

#include "support/errors.hpp"
#include "support/models.hpp"
#include "support/numbers.hpp"

/// Takes the place of FANN's own, which would make every run differ.
extern "C" void fann_seed_rand() { std::srand(1); }

namespace {

using fann_owner = std::unique_ptr<::fann, decltype(&fann_destroy)>;
using fann_rows = std::unique_ptr<fann_train_data, decltype(&fann_destroy_train)>;

fann_owner own(::fann* made) {
  REQUIRE(made != nullptr);
  return {made, fann_destroy};
}

/// Three inputs about `centre`, and two targets from 0 to 1.
fann_rows make_fann_rows(double centre = 0) {
  fann_rows rows(fann_create_train(60, 3, 2), fann_destroy_train);
  kbcc::random_generator random(3);
  for (unsigned r = 0; r < rows->num_data; ++r) {
    const double a = random.within(1), b = random.within(1), c = random.within(1);
    std::ranges::copy(std::array{float(centre + a), float(b), float(c - centre)}, rows->input[r]);
    std::ranges::copy(std::array{float(a * b > 0), float(c * c)}, rows->output[r]);
  }
  return rows;
}

struct scratch_file {
  std::string path =
      std::filesystem::temp_directory_path() / kbcc::detail::concat("kbcc-", getpid(), ".net");
  ~scratch_file() { std::filesystem::remove(path); }
};

std::string text_of(const fann_owner& ann) {
  const scratch_file file;
  REQUIRE(fann_save(ann.get(), file.path.c_str()) == 0);
  return kbcc::detail::read_file(file.path);
}

fann_owner read_with_fann(const std::string& text) {
  const scratch_file file;
  kbcc::detail::write_file(file.path, text);
  return own(fann_create_from_file(file.path.c_str()));
}

/// FANN reads the text, and gives the model's predictions.
void check_with_fann(const std::string& text, const kbcc::model<>& model, double centre = 0) {
  const fann_owner ann = read_with_fann(text);
  const fann_rows rows = make_fann_rows(centre);
  for (unsigned r = 0; r < rows->num_data; ++r) {
    const auto ours = model.predict(std::span(rows->input[r], 3));
    if (ann->scale_mean_in != nullptr) fann_scale_input(ann.get(), rows->input[r]);
    float* const theirs = fann_run(ann.get(), rows->input[r]);
    if (ann->scale_mean_in != nullptr) fann_descale_output(ann.get(), theirs);
    for (std::size_t o = 0; o < 2; ++o) support::check_close(ours(0, o), theirs[o], 1e-5);
  }
}

/// Into kbcc, through its own file, and out again.
void check_round_trip(const fann_owner& ann, double centre = 0) {
  const std::string text = text_of(ann);
  const kbcc::model<> imported =
      kbcc::parse_model(kbcc::format_model(kbcc::parse_fann_network(text)));
  check_with_fann(text, imported, centre);
  const scratch_file file;
  kbcc::save_fann_network(imported, file.path);
  check_with_fann(kbcc::detail::read_file(file.path), imported, centre);
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  REQUIRE(text.find(old) != std::string::npos);
  return text.replace(text.find(old), old.size(), with);
}

const std::string by_hand =
    "FANN_FLO_2.1\nnum_layers=3\nconnection_rate=0.5\nnetwork_type=1\nlayer_sizes=4 2 2\n"
    "neurons (a, b, c)=(0, 0, 0) (0, 0, 0) (0, 0, 0) (0, 0, 0) (2, 5, 0.5) (2, 5, 0.5) (3, 3, 1) "
    "(0, 3, 1)\n"
    "connections (a, b)=(3, 0.25) (0, 2) (4, -3) (2, 1) (5, 1.5) (1, 1) (5, 0.5)\n";

}  // namespace

TEST_CASE("networks that FANN trained: layered, shortcut and sparse, with and without scaling") {
  for (int kind = 0; kind < 12; ++kind) {
    CAPTURE(kind);
    const fann_owner ann = own(kind % 3 == 0   ? fann_create_standard(4, 3, 6, 4, 2)
                               : kind % 3 == 1 ? fann_create_shortcut(4, 3, 5, 3, 2)
                                               : fann_create_sparse(0.6F, 4, 3, 8, 5, 2));
    fann_randomize_weights(ann.get(), -1, 1);
    if (kind % 2 == 0) fann_set_activation_function_hidden(ann.get(), FANN_SIGMOID_SYMMETRIC);
    fann_set_activation_function_output(ann.get(), kind < 6 ? FANN_SIGMOID : FANN_LINEAR);
    const double centre = kind < 6 ? 0 : 40;
    const fann_rows rows = make_fann_rows(centre);
    if (kind >= 6) {
      fann_set_scaling_params(ann.get(), rows.get(), -2, 1, 0, 1);
      fann_scale_train(ann.get(), rows.get());
    }
    fann_train_on_data(ann.get(), rows.get(), 30, 0, 0);
    check_round_trip(ann, centre);
  }
}

TEST_CASE("a cascade that FANN grew") {
  const fann_owner ann = own(fann_create_shortcut(2, 3, 2));
  fann_randomize_weights(ann.get(), -1, 1);
  fann_cascadetrain_on_data(ann.get(), make_fann_rows().get(), 6, 0, 0);
  REQUIRE(fann_get_num_layers(ann.get()) == 8);
  check_round_trip(ann);
}

TEST_CASE("every activation of FANN, at steepnesses that reach its clip") {
  for (int f = 0; f <= FANN_COS; ++f) {
    for (const float steepness : {0.25F, 1.0F, 64.0F}) {
      CAPTURE(f);
      CAPTURE(steepness);
      const fann_owner ann = own(fann_create_standard(3, 3, 4, 2));
      const float range = steepness < 2 ? 3 : 0.05F;
      fann_randomize_weights(ann.get(), -range, range);
      const auto activation = static_cast<fann_activationfunc_enum>(f);
      fann_set_activation_function_hidden(ann.get(), activation);
      fann_set_activation_steepness_hidden(ann.get(), steepness);
      fann_set_activation_function(ann.get(), FANN_ELLIOT, 1, 3);
      fann_set_activation_function(ann.get(), FANN_LINEAR, 2, 0);
      fann_set_activation_function(ann.get(), activation, 2, 1);
      check_round_trip(ann);
    }
  }
  for (std::size_t f = 0; f < kbcc::unit::fann::activations; ++f) {
    CAPTURE(f);
    for (const double limit : {0.8, 150.0})
      CHECK(kbcc::check_gradient(kbcc::function<double>(kbcc::unit::fann(f, limit))).passed());
  }
}

TEST_CASE("FANN runs our networks: layered, and cascades with nested sources") {
  namespace unit = kbcc::unit;
  const std::vector<kbcc::function<>> units{unit::sigmoid{}, unit::asymmetric_sigmoid{},
                                            unit::tanh{},    unit::gaussian{},
                                            unit::sine{},    unit::relu{},
                                            unit::linear{}};
  for (std::uint64_t seed = 0; seed < 28; ++seed) {
    CAPTURE(seed);
    kbcc::random_generator random(seed);
    const kbcc::network<> net =
        seed < 7 ? kbcc::layered(3, {{units[(seed + 3) % 7], 5}, {units[seed], 2}})
                 : support::any_network(random, units, 3, 2, seed % 4);
    kbcc::encoding how = kbcc::model<>(net).encoding();
    const double centre = seed % 2 == 0 ? 0 : 1000;
    if (centre > 0) {
      how.inputs[0].scale = {centre + 0.123, 0.7};
      how.inputs[2].scale = {-centre, 2};
      how.targets[1].scale = {0.3, 1e-7};
    }
    const kbcc::model<> model(net, how);
    const std::string text = kbcc::format_fann_network(model);
    if (seed < 7) CHECK(text.find("connection_rate=1\nnetwork_type=0") != std::string::npos);
    check_with_fann(text, model, centre);
    check_with_fann(text, kbcc::parse_fann_network(text), centre);
  }
}

TEST_CASE("FANN runs members side by side, with smooth ReLUs and a softmax") {
  for (const auto& output :
       std::vector<kbcc::function<>>{kbcc::unit::linear{}, kbcc::unit::softmax{}}) {
    const kbcc::model<> model(support::side_by_side(3, 6, 2, output));
    const std::string text = kbcc::format_fann_network(model);
    check_with_fann(text, model);
    check_with_fann(text, kbcc::parse_fann_network(text));
  }
  // A per-input unit has one link, however many inputs there are.
  const kbcc::model<> wide(support::side_by_side<float>(300, 2, 1));
  CHECK(kbcc::format_fann_network(wide).size() < 30 * wide.network().weight_count());
}

TEST_CASE("a trained model needs no scaling calls, and they do no harm") {
  kbcc::encoding columns{
      .inputs = {{.name = "far", .scale = {1000.123, 0.7}, .bounds = {{999, 1002}}},
                 {.name = "small", .scale = {2e-7, 1e-7}, .bounds = {{2e-7, 2e-7}}},
                 {.name = "free", .scale = {-3, 40}}},
      .targets = {{"price", {3e8, 2e8}}, {"count", {0.1, 2}}},
      .columns = {"far", "small", "free", "price", "count"}};
  const kbcc::model<> model(support::side_by_side<float>(3, 4, 2), columns);
  CHECK(!kbcc::needs_fann_scaling(model));
  const fann_owner ann = read_with_fann(kbcc::format_fann_network(model));
  kbcc::random_generator random(1);
  for (int r = 0; r < 300; ++r) {
    // From inside the bounds to a million spreads beyond them.
    const auto spreads = [&] { return random.within(1) * std::pow(10, 6 * random.uniform()); };
    std::vector<float> row{float(1000 + 0.7 * spreads()), float(2e-7 + 1e-7 * spreads()),
                           float(40 * random.normal())};
    const auto ours = model.predict(row);
    if (r % 2 == 0) fann_scale_input(ann.get(), row.data());
    float* const theirs = fann_run(ann.get(), row.data());
    if (r % 2 == 0) fann_descale_output(ann.get(), theirs);
    for (std::size_t o = 0; o < 2; ++o)
      CHECK(std::abs(ours(0, o) - theirs[o]) < 1e-4 * columns.targets[o].scale.spread);
  }
  CHECK(ann->errno_f == FANN_E_NO_ERROR);
}

TEST_CASE("FANN runs codes, markers and the floor of 0") {
  const kbcc::input_column store{.name = "store",
                                 .categories = {"7", "8", "90210"},
                                 .scale = {100, 5e4},
                                 .bounds = {{7, 1e5}},
                                 .codes = {7, 8, 90210}};
  kbcc::encoding columns{.inputs = {store,
                                    store,
                                    {.name = "age",
                                     .scale = {40, 12},
                                     .fill = {-0.25},
                                     .bounds = {{5, 80}},
                                     .blank_flag = true,
                                     .format = {.missing_numbers = {-999}}}},
                         .targets = {{"count", {0.2, 3}, true}, {"change", {0.2, 3}}}};
  columns.inputs[1].vector_width = 2;
  columns.inputs[1].vectors = {1, -1, 0.5F, 2, -2, 0, 0.25F, -0.75F};
  const kbcc::model<> model(support::side_by_side<float>(columns.network_inputs(), 4, 2), columns);
  const fann_owner ann = read_with_fann(kbcc::format_fann_network(model));
  std::size_t floored = 0;
  for (const float code : {7.0F, 7.5F, 8.0F, 9.0F, 90210.0F, 90211.0F}) {
    for (const float age : {-999.0F, -998.0F, 30.0F, 200.0F}) {
      std::vector<float> row{code, code, age};
      const auto ours = model.predict(row);
      const float* const theirs = fann_run(ann.get(), row.data());
      for (std::size_t o = 0; o < 2; ++o) support::check_close(ours(0, o), theirs[o], 1e-4);
      floored += ours(0, 0) == 0 ? 1U : 0U;
    }
  }
  CHECK((floored > 0 && floored < 24));
}

TEST_CASE("a classifier has the outputs of its training file, and their range") {
  namespace unit = kbcc::unit;
  struct example {
    std::vector<std::string> classes;
    bool one_of_n;
    kbcc::interval ends;
    kbcc::function<> output;
  };
  const std::vector<example> examples{{{"-1", "1"}, false, {-1, 1}, unit::asymmetric_sigmoid{}},
                                      {{"0.1", "0.9"}, false, {0.1, 0.9}, unit::tanh{}},
                                      {{"2", "4"}, false, {0, 1}, unit::sigmoid{}},
                                      {{"1", "2"}, true, {0, 1}, unit::asymmetric_sigmoid{}},
                                      {{"1", "2"}, true, {-1, 1}, unit::asymmetric_sigmoid{}},
                                      {{"1", "2"}, true, {-0.4, 0.4}, unit::sigmoid{}},
                                      {{"1", "2", "3", "4"}, true, {-1, 1}, unit::softmax{}}};
  for (const auto& [classes, one_of_n, ends, output] : examples) {
    kbcc::encoding columns{.inputs = {{"a"}, {"b"}, {"c"}}, .targets = {{"y"}}, .classes = classes};
    if (one_of_n) columns.one_of_n = ends;
    const kbcc::model<> model(
        kbcc::layered(3, {{unit::tanh{}, 4}, {output, columns.network_outputs()}}, 1, 4.0),
        columns);
    const fann_owner ann = read_with_fann(kbcc::format_fann_network(model));
    const std::size_t outputs = one_of_n ? classes.size() : 1;
    REQUIRE(fann_get_num_output(ann.get()) == outputs);
    const fann_rows rows = make_fann_rows();
    for (unsigned r = 0; r < rows->num_data; ++r) {
      const auto shares = model.probabilities(std::span(rows->input[r], 3));
      const float* const theirs = fann_run(ann.get(), rows->input[r]);
      for (std::size_t o = 0; o < outputs; ++o)
        support::check_close(theirs[o], std::lerp(ends.low, ends.high, shares(0, one_of_n ? o : 1)),
                             1e-5);
    }
  }
}

TEST_CASE("what FANN cannot express is named") {
  const kbcc::model<> wide(kbcc::layered(2, {{kbcc::unit::softmax{}, 201}}));
  support::check_error([&] { kbcc::format_fann_network(wide); }, {"FANN", "softmax", "200"});
  const kbcc::model<> dated(
      kbcc::layered(1, {{kbcc::unit::tanh{}, 1}}),
      {.inputs = {{.name = "day", .format = {.date = kbcc::date_format{}}}}, .targets = {{"y"}}});
  support::check_error([&] { kbcc::format_fann_network(dated); }, {"dates", "'day'", "--ignore"});
  const kbcc::model<> coloured(kbcc::layered(2, {{kbcc::unit::tanh{}, 1}}),
                               {.inputs = {{"colour", {"red", "blue"}}}, .targets = {{"y"}}});
  support::check_error([&] { kbcc::format_fann_network(coloured); }, {"categories", "'colour'"});
}

TEST_CASE(
    "a FANN file with few keys, links within a layer, a repeated link and a constant output") {
  const std::vector<double> x{0.3, -0.2, 0.9};
  const double first = std::tanh(0.5 * (0.25 + 2 * x[0]));
  const double second = std::tanh(0.5 * (x[2] - 3 * first));
  std::string from_windows = "\xEF\xBB\xBF";
  for (const char c : by_hand + "unknown=1\n")
    from_windows += c == '\n' ? "\r\n" : std::string(1, c);
  for (const std::string& text : {by_hand, from_windows}) {
    const auto y = kbcc::parse_fann_network<double>(text).predict(x);
    support::check_close(y(0, 0), 1 / (1 + std::exp(-2 * (2 * second + x[1]))), 1e-12);
    CHECK(y(0, 1) == 1);
  }
}

TEST_CASE("the highest of one-of-n outputs names the class") {
  for (const std::size_t count : {2U, 3U, 4U, 5U}) {
    const kbcc::function<> unit = count == 3 ? kbcc::function<>(kbcc::unit::tanh{})
                                             : kbcc::unit::fann(count == 4 ? 10 : 11, 150);
    const kbcc::model<> outputs(kbcc::layered(3, {{unit, count}}));
    CHECK(kbcc::as_classifier(outputs).network().blocks().size() ==
          (count == 3 || count == 4 ? 1 : 2));
    const auto rows = support::any_rows(outputs.encoding(), 40);
    const auto values = outputs.predict(rows), classes = kbcc::as_classifier(outputs).predict(rows);
    for (std::size_t r = 0; r < 40; ++r)
      CHECK(classes(r, 0) ==
            std::max_element(&values(r, 0), &values(r, 0) + count) - &values(r, 0) + 1);
  }
}

TEST_CASE("a damaged FANN file gets an error that names the cause") {
  const auto refused = [](std::string_view old, std::string_view with, std::string_view cause) {
    support::check_error([&] { kbcc::parse_fann_network(replaced(by_hand, old, with), "a.net"); },
                         {cause, "a.net"});
  };
  refused("FLO_2.1", "FIX_2.0", "fixed-point");
  refused("FLO_2.1", "FLO_1.1", "FANN_FLO_1.1");
  refused("rate=0.5", "rate=0,5", "decimal comma");
  refused("(3, 0.25)", "(3, 0,25)", "decimal comma");
  refused("rate=0.5", "rate=1", "connection rate of 1");
  refused("layers=3", "layers=2", "more than the counts allow");
  refused("layers=3", "layers=4", "line 5 (layer_sizes)");
  refused("layers=3", "layers=3\nnum_layers=3", "twice");
  refused("type=1", "type=2", "network_type");
  refused("4 2 2", "4 0 2", "a layer's size");
  refused("4 2 2", "4 1000000 1000000", "neurons");
  refused("(3, 3, 1)", "(1000000, 3, 1)", "ends too soon");
  refused("(3, 3, 1)", "(3, 20, 1)", "activation");
  refused("(3, 3, 1)", "(3, 3, -1)", "negative steepness");
  refused("(0, 2)", "(4, 2)", "from 0 to 3, got 4");
  refused("(0, 2)", "(0, nan)", "finite");
  refused("(5, 1.5)", "(5, 3e38)", "too large");
  refused("neurons", "scale_included=1\nneurons", "scale_mean_in");

  const std::string whole = text_of(own(fann_create_standard(3, 3, 2, 2)));
  for (std::size_t size = 0; size <= whole.rfind(')'); ++size)
    support::check_error([&] { kbcc::parse_fann_network(whole.substr(0, size), "a.net"); },
                         {"a.net"});
}

TEST_CASE("a sparse FANN file cannot claim memory out of proportion") {
  constexpr int count = 20000;
  std::string neurons, links;
  for (int i = 0; i <= count; ++i) neurons += "(0, 0, 0) ";
  for (int i = 0; i < count; ++i) {
    neurons += "(1, 5, 1) ";
    links += kbcc::detail::concat('(', i, ", 1) ");
  }
  const std::string text = kbcc::detail::concat(
      "FANN_FLO_2.1\nnum_layers=2\nconnection_rate=0.1\nnetwork_type=1\nlayer_sizes=", count + 1,
      ' ', count, "\nneurons=", neurons, "\nconnections=", links);
  support::check_error([&] { kbcc::parse_fann_network(text); }, {"sparse"});
}
