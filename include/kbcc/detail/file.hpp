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

/// The whole of a file or a pipe.
inline std::string read_file(const std::filesystem::path& path) {
  const auto refuse = [&](std::string_view cause) {
    fail("cannot read '", path.string(), "': ", cause);
  };
  std::error_code code;
  if (std::filesystem::is_directory(path, code)) refuse("it is a folder, not a file");
  const file_handle file = open_file(path, "rb");
  if (!file) refuse(system_cause());
  const auto size = std::filesystem::file_size(path, code);
  std::string text;
  for (std::size_t step = code ? 65536 : size + 1; std::feof(file.get()) == 0; step = 65536) {
    const std::size_t had = text.size();
    if (had + step > max_file_bytes) refuse("it is larger than the limit of 2 GiB");
    text.resize(had + step);
    text.resize(had + std::fread(text.data() + had, 1, step, file.get()));
    if (std::ferror(file.get()) != 0) refuse(system_cause());
  }
  return text;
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
