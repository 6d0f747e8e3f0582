#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <kbcc/detail/output_file.hpp>
#include <kbcc/error.hpp>

namespace kbcc::detail {

inline constexpr std::size_t max_file_bytes = std::size_t{1} << 31;

struct file_closer {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using file_handle = std::unique_ptr<std::FILE, file_closer>;

inline file_handle open_file(const std::filesystem::path& path, const char* mode) {
  return file_handle(std::fopen(path.string().c_str(), mode));
}

/// A file or a pipe, read from start to end.
class input_file {
 public:
  explicit input_file(std::filesystem::path path) : path_(std::move(path)) {
    std::error_code code;
    if (std::filesystem::is_directory(path_, code)) refuse("it is a folder, not a file");
    file_ = open_file(path_, "rb");
    if (!file_) refuse(system_cause());
  }

  /// Appends `count` bytes, or returns false with all that were left.
  bool append_to(std::string& text, std::size_t count) {
    const std::size_t had = text.size();
    text.resize(had + count);
    text.resize(had + std::fread(text.data() + had, 1, count, file_.get()));
    if (std::ferror(file_.get()) != 0) refuse(system_cause());
    return text.size() == had + count;
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    fail("cannot read '", path_.string(), "': ", cause);
  }

 private:
  std::filesystem::path path_;
  file_handle file_;
};

/// The whole of a file or a pipe.
inline std::string read_file(const std::filesystem::path& path) {
  input_file file(path);
  std::error_code no_size;
  const auto size = std::filesystem::file_size(path, no_size);
  std::string text;
  for (std::size_t step = no_size ? 65536 : size + 1;; step = 65536) {
    if (text.size() + step > max_file_bytes) file.refuse("it is larger than the limit of 2 GiB");
    if (!file.append_to(text, step)) return text;
  }
}

}  // namespace kbcc::detail
