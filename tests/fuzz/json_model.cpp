#include <kbcc/io/c.hpp>
#include <kbcc/io/dot.hpp>
#include <kbcc/io/json.hpp>
#include <kbcc/io/onnx.hpp>

#include "fuzz.hpp"

void examine(std::string_view text) {
  const kbcc::model<> model = kbcc::parse_model(text);
  if (kbcc::parse_model(kbcc::format_model(model)).encoding() != model.encoding()) std::abort();
  kbcc::format_dot(model);
  kbcc::format_c(model);
  kbcc::format_onnx(model);
  use(model);
}
