#pragma once

#include <filesystem>
#include <string_view>

#include <kbcc/io/detail/arff_reader.hpp>

namespace kbcc {

/// Reads ARFF, Weka's format, with dense or sparse rows. A nominal attribute is categories.
inline table read_arff(const std::filesystem::path& path) {
  return detail::read_whole<detail::arff_reader>(byte_source::of_file(path));
}

inline table parse_arff(std::string_view text, std::string_view name = "table") {
  return detail::read_whole<detail::arff_reader>(byte_source::of_text(text, name));
}

}  // namespace kbcc
