// Bundle: io
#include <doctest/doctest.h>

#include <clocale>
#include <locale>
#include <sstream>
#include <string>

#include <kbcc/data/infer_encoding.hpp>
#include <kbcc/io/c.hpp>
#include <kbcc/io/csv.hpp>
#include <kbcc/io/dot.hpp>
#include <kbcc/io/fann_network.hpp>
#include <kbcc/io/json.hpp>
#include <kbcc/predict.hpp>

namespace locale_test {

struct decimal_comma : std::numpunct<char> {
  [[nodiscard]] char do_decimal_point() const override { return ','; }
  [[nodiscard]] char do_thousands_sep() const override { return '.'; }
  [[nodiscard]] std::string do_grouping() const override { return "\3"; }
};

/// Everything that reads or writes numbers, end to end.
std::string all_texts() {
  const kbcc::table rows = kbcc::parse_csv("a,b,y\n0.5,1234.25,1.5\n-2.125,7,2.75\n3,1e-3,0.1\n");
  const kbcc::model<> made(
      kbcc::layered(2, {{kbcc::unit::tanh{}, 1100}, {kbcc::unit::linear{}, 1}}),
      kbcc::infer_encoding(rows).encoding);
  std::stringstream stream;
  kbcc::save(made, stream);
  const kbcc::model<> model = kbcc::load(stream);
  const std::string fann = kbcc::format_fann_network(model);
  return kbcc::format_model(model) + kbcc::format_c(model) + kbcc::format_dot(model) + fann +
         kbcc::format_model(kbcc::parse_fann_network(fann));
}

TEST_CASE("the host's locale changes no file, and is left as it was") {
  const std::string expected = all_texts();
  const std::locale german(std::locale::classic(), new decimal_comma);
  const std::locale before = std::locale::global(german);
  if (std::setlocale(LC_ALL, "de_DE.UTF-8") == nullptr)
    MESSAGE("de_DE.UTF-8 is not installed, so only the C++ locale is tried");
  const std::string c_locale = std::setlocale(LC_ALL, nullptr);

  const bool same = all_texts() == expected;
  const bool left = std::locale() == german && c_locale == std::setlocale(LC_ALL, nullptr);
  std::locale::global(before);
  CHECK(same);
  CHECK(left);
}

}  // namespace locale_test
