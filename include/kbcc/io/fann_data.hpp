#pragma once

#include <filesystem>
#include <string_view>

#include <kbcc/io/detail/fann_data_reader.hpp>

namespace kbcc {

/// Reads FANN's training data: the counts of patterns, inputs and outputs, then the numbers.
/// The outputs are the default targets; one-of-n outputs become one column of classes 1 to n.
inline table read_fann_data(const std::filesystem::path& path) {
  return detail::read_whole<detail::fann_data_reader>(byte_source::of_file(path));
}

inline table parse_fann_data(std::string_view text, std::string_view name = "table") {
  return detail::read_whole<detail::fann_data_reader>(byte_source::of_text(text, name));
}

}  // namespace kbcc
