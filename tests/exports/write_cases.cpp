// For scripts/check-exports. Usage: write_cases FOLDER MODEL...
// Exports each model, and seeded ones of every shape, beside rows and what kbcc answers for them.

#include <filesystem>
#include <limits>
#include <string>

#include <kbcc/io/c.hpp>
#include <kbcc/io/dot.hpp>
#include <kbcc/io/json.hpp>
#include <kbcc/io/onnx.hpp>

#include "support/models.hpp"

namespace {

/// The first row has a missing value and an unseen category wherever it can.
template <kbcc::real Real>
void write_case(const kbcc::model<Real>& model, const std::string& stem) {
  const kbcc::encoding& how = model.encoding();
  auto rows = support::any_rows(how, 200);
  auto encoded = xt::xtensor<Real, 2>::from_shape({rows.shape(0), how.network_inputs()});
  for (std::size_t r = 0; r < rows.shape(0); ++r)
    kbcc::encode_row(how, std::span<const double>(&rows(r, 0), rows.shape(1)),
                     std::span(&encoded(r, 0), encoded.shape(1)));
  Real* to = encoded.data();
  for (std::size_t c = 0; c < how.inputs.size(); ++c) {
    const kbcc::input_column& column = how.inputs[c];
    rows(0, c) = column.categories.empty() ? std::numeric_limits<double>::quiet_NaN()
                                           : static_cast<double>(column.width());
    for (const double fill : column.fill) *to++ = static_cast<Real>(fill);
  }
  const auto answer = [&](kbcc::answer_kind kind) {
    return model.answer_encoded(encoded, kind).storage();
  };
  nlohmann::json expected{{"rows", rows.storage()},
                          {"prediction", answer(kbcc::answer_kind::prediction)},
                          {"classes", how.classes}};
  for (const kbcc::input_column& column : how.inputs) expected["inputs"].push_back(column.name);
  if (!how.classes.empty()) expected["probabilities"] = answer(kbcc::answer_kind::probabilities);
  kbcc::detail::write_file(stem + ".expected", expected.dump());
  kbcc::save_onnx(model, stem + ".onnx");
  kbcc::save_c(model, stem + ".c", {.prefix = "net"});
  kbcc::save_dot(model, stem + ".dot");
}

}  // namespace

int main(int argc, char** argv) {
  const std::filesystem::path folder = argv[1];
  for (int i = 2; i < argc; ++i)
    write_case(kbcc::load(argv[i]), folder / std::filesystem::path(argv[i]).stem());
  for (std::uint64_t seed = 0; seed < 40; ++seed)
    write_case(support::any_model<float>(seed), folder / ("float" + std::to_string(seed)));
  for (std::uint64_t seed = 40; seed < 60; ++seed)
    write_case(support::any_model<double>(seed), folder / ("double" + std::to_string(seed)));
}
