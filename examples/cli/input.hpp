#pragma once

#include <string>

#include <kbcc/io/byte_source.hpp>

namespace cli {

/// The text of a file, or of standard input for "-", unpacked if it is gzip. Unless `encoding` is
/// empty, it is converted from that to UTF-8.
kbcc::byte_source open_text(const std::string& path, const std::string& encoding);

/// Throws a wrong call unless iconv knows the name.
void check_encoding(const std::string& encoding);

}  // namespace cli
