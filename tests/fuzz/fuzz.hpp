#pragma once

// A harness defines `examine`. Any way out of it but a return or a kbcc::error is a finding.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <vector>

#include <kbcc/data/infer_encoding.hpp>
#include <kbcc/network/model.hpp>

void examine(std::string_view text);

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    examine({reinterpret_cast<const char*>(data), size});
  } catch (const kbcc::error&) {
    return 0;
  }
  return 0;
}

/// Whatever was accepted must also run.
inline void use(const kbcc::model<>& model) {
  kbcc::workspace<> memory = model.make_workspace();
  model.predict(std::vector<double>(model.encoding().inputs.size()), memory);
}

inline void use(const kbcc::table& rows) {
  static_cast<void>(kbcc::encode(kbcc::infer_encoding(rows).encoding, rows));
}
