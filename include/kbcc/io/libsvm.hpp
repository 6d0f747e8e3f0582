#pragma once

#include <filesystem>
#include <string_view>

#include <kbcc/io/detail/libsvm_reader.hpp>

namespace kbcc {

/// Reads LIBSVM's format, as the columns x1, x2, ... for the indices that occur, and then "label".
inline table read_libsvm(const std::filesystem::path& path) {
  return detail::read_whole<detail::libsvm_reader>(byte_source::of_file(path));
}

inline table parse_libsvm(std::string_view text, std::string_view name = "table") {
  return detail::read_whole<detail::libsvm_reader>(byte_source::of_text(text, name));
}

}  // namespace kbcc
