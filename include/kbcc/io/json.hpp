#pragma once

// kbcc's own model file. It needs nlohmann/json.

#include <filesystem>
#include <istream>
#include <iterator>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/detail/file.hpp>
#include <kbcc/io/detail/model_reader.hpp>
#include <kbcc/io/detail/model_writer.hpp>

namespace kbcc {

/// Every weight reads back exactly.
template <real Real>
std::string format_model(const model<Real>& saved) {
  try {
    return detail::model_writer<Real>().write(saved).dump() + '\n';
  } catch (const detail::json::type_error&) {
    detail::fail("the model cannot be saved, since one of its names or labels is not UTF-8");
  }
}

/// `own` supplies again the program's own units and sources, which a file keeps by name.
template <real Real = float>
model<Real> parse_model(std::string_view text, const std::vector<function<Real>>& own = {},
                        std::string_view name = "the model") {
  const detail::json file = detail::parse_json(text, name);
  return detail::model_reader<Real>({file, name}, own).read();
}

/// Writes the whole file, or throws and leaves the old one as it was.
template <real Real>
void save(const model<Real>& saved, const std::filesystem::path& path) {
  detail::write_file(path, format_model(saved));
}

template <real Real>
void save(const model<Real>& saved, std::ostream& stream) {
  if (!(stream << format_model(saved) << std::flush))
    detail::fail("cannot write the model to the stream");
}

template <real Real = float>
model<Real> load(const std::filesystem::path& path, const std::vector<function<Real>>& own = {}) {
  return parse_model<Real>(detail::read_file(path), own, path.string());
}

/// Reads to the end of the stream.
template <real Real = float>
model<Real> load(std::istream& stream, const std::vector<function<Real>>& own = {}) {
  std::string text;
  for (std::istreambuf_iterator<char> next(stream), end; next != end; ++next) {
    if (text.size() == detail::max_file_bytes)
      detail::fail("the stream is longer than the limit of 2 GiB");
    text += *next;
  }
  return parse_model<Real>(text, own);
}

}  // namespace kbcc
