#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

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

inline std::string system_cause() { return std::generic_category().message(errno); }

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

/// A file that takes the place of another once it is whole, and otherwise leaves no trace.
class replacement_file {
 public:
  explicit replacement_file(std::filesystem::path path) : path_(std::move(path)) {
    namespace fs = std::filesystem;
    std::error_code code;
    const fs::file_status old = fs::status(path_, code);
    if (path_.empty()) refuse("the name is empty");
    if (fs::is_directory(old)) refuse("it is a folder, not a file");
    if (fs::is_other(old)) return;  // a device or a pipe is written to, never replaced
    if (fs::exists(old) && !open_file(path_, "ab")) refuse(system_cause());
    destination_ = fs::weakly_canonical(path_, code);  // a link goes on pointing at the file
    if (code) refuse(code.message());
    for (int attempt = 0; !file_; ++attempt) {
      temporary_ = destination_.parent_path() / concat(".kbcc-", attempt, ".tmp");
      file_ = open_file(temporary_, "wbx");
      if (!file_ && errno != EEXIST)
        refuse(errno == ENOENT ? "its folder does not exist" : system_cause());
    }
    if (fs::exists(old)) fs::permissions(temporary_, old.permissions(), code);
  }
  replacement_file(const replacement_file&) = delete;
  replacement_file& operator=(const replacement_file&) = delete;
  ~replacement_file() {
    file_.reset();
    std::error_code ignored;
    if (!temporary_.empty()) std::filesystem::remove(temporary_, ignored);
  }

  void commit(std::string_view text) {
    if (temporary_.empty()) file_ = open_file(path_, "wb");
    if (!file_ || (!text.empty() && std::fwrite(text.data(), text.size(), 1, file_.get()) != 1) ||
        std::fflush(file_.get()) != 0)
      refuse(system_cause());
    if (temporary_.empty()) return;
#if __has_include(<unistd.h>)
    if (::fsync(::fileno(file_.get())) != 0 && errno != EINVAL) refuse(system_cause());
#endif
    if (std::fclose(file_.release()) != 0) refuse(system_cause());
    std::error_code code;
    std::filesystem::rename(temporary_, destination_, code);
    if (code) refuse(code.message());
    temporary_.clear();
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    fail("cannot write '", path_.string(), "': ", cause);
  }

  std::filesystem::path path_, destination_, temporary_;
  file_handle file_;
};

/// Writes all of `text`, or throws and leaves the old file as it was.
inline void write_file(const std::filesystem::path& path, std::string_view text) {
  replacement_file(path).commit(text);
}

/// Throws now what writing to `path` would throw after a long run. Changes nothing.
inline void check_writable(const std::filesystem::path& path) {
  const replacement_file trial(path);
}

}  // namespace kbcc::detail
