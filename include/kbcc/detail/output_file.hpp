#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <kbcc/detail/descriptor.hpp>
#include <kbcc/error.hpp>

namespace kbcc::detail {

/// A place to save to. The constructor finds every refusal that it can, and changes nothing.
/// - A device, a pipe or an open descriptor, such as /dev/stdout, is added to.
/// - A file is written under a temporary name, and renamed once it is whole.
/// - Where renaming is not allowed, or would lose the owner or a hard link, it is overwritten.
class output_file {
 public:
  explicit output_file(std::filesystem::path path) : path_(std::move(path)), destination_(path_) {
    namespace fs = std::filesystem;
    std::error_code code;
    const fs::file_status old = fs::status(path_, code);
    if (path_.empty()) refuse("the name is empty");
    if (!fs::status_known(old)) refuse(code.message());
    if (fs::is_directory(old)) refuse("it is a folder, not a file");
    // A link goes on pointing at the file, even at one that does not exist yet.
    while (!names_descriptor() && fs::is_symlink(destination_, code))
      destination_ = destination_.parent_path() / fs::read_symlink(destination_);
    is_stream_ = names_descriptor() || fs::is_other(old);
    if (fs::equivalent(destination_.parent_path(), "/dev/fd", code))
      share_descriptor();
    else if (fs::is_socket(old))
      refuse("it is a socket, not a file");
    else if (is_stream_)  // opening a pipe would wait for its reader, and closing would end it
      require(::access(path_.c_str(), W_OK) == 0);
    else
      prepare_file(fs::exists(old));
  }
  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;
  ~output_file() { discard_temporary(); }

  void commit(std::string_view text) {
    if (is_stream_) return append(text);
    require((temporary_ ? temporary_ : existing_).may_reach(text.size()));
    if (temporary_) {
      require(temporary_.store(text, 0));
      if (std::rename(temporary_path_.c_str(), destination_.c_str()) == 0) {
        temporary_ = descriptor();
        return;
      }
      require(static_cast<bool>(existing_));  // such as one that is mounted into a container
      discard_temporary();
    }
    overwrite(text);
  }

 private:
  static constexpr mode_t usual_mode = 0666, private_mode = 0600;

  [[noreturn]] void refuse(std::string_view cause) const {
    fail("cannot write '", path_.string(), "': ", cause);
  }
  void require(bool succeeded) const {
    if (!succeeded) refuse(system_cause());
  }
  static descriptor open(const std::filesystem::path& path, int flags, mode_t mode = usual_mode) {
    return descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, mode));
  }

  /// Whether the destination is /dev/fd/N or /proc/PID/fd/N.
  [[nodiscard]] bool names_descriptor() const {
    std::error_code absent;
    const std::string folder = std::filesystem::canonical(destination_.parent_path(), absent);
    return folder == "/dev/fd" || (folder.starts_with("/proc/") && folder.ends_with("/fd"));
  }

  /// A copy shares the descriptor's position, so the text falls between the other output.
  void share_descriptor() {
    const std::string name = destination_.filename();
    int number = -1;
    std::from_chars(name.data(), name.data() + name.size(), number);
    existing_ = descriptor(::fcntl(number, F_DUPFD_CLOEXEC, 0));
    if (!existing_.is_writable()) refuse("it is not open for writing");
  }

  void prepare_file(bool exists) {
    if (exists) {
      // With O_CREAT, Linux can refuse a file that another user has planted in /tmp.
      existing_ = open(path_, O_CREAT);
      require(static_cast<bool>(existing_));
      if (existing_.has_links_or_acl()) return;
    }
    for (int attempt = 0; !temporary_; ++attempt) {
      temporary_path_ = destination_.parent_path() / concat(".kbcc-", attempt, ".tmp");
      temporary_ = open(temporary_path_, O_CREAT | O_EXCL, exists ? private_mode : usual_mode);
      if (temporary_ || errno == EEXIST) continue;
      if (exists) return;
      refuse(errno == ENOENT ? "its folder does not exist" : system_cause());
    }
    if (exists && !temporary_.copy_owner_and_mode(existing_)) discard_temporary();
  }

  void discard_temporary() {
    if (temporary_) ::unlink(temporary_path_.c_str());
    temporary_ = descriptor();
  }

  void append(std::string_view text) {
    if (!existing_) existing_ = open(path_, O_APPEND);
    require(static_cast<bool>(existing_));
    static_cast<void>(std::fflush(nullptr));  // what the program has printed comes first
    require(existing_.may_reach(existing_.size() + text.size()) && existing_.write(text));
  }

  /// The part that needs new room goes first, so that a full disk leaves the old text whole.
  void overwrite(std::string_view text) const {
    const std::size_t old_size = existing_.size(), shared = std::min(old_size, text.size());
    if (!existing_.store(text.substr(shared), shared)) {
      const std::string cause = system_cause();
      static_cast<void>(existing_.truncate(old_size));
      refuse(cause);
    }
    require(existing_.store(text.substr(0, shared), 0) && existing_.truncate(text.size()));
  }

  std::filesystem::path path_, destination_, temporary_path_;
  descriptor existing_, temporary_;
  bool is_stream_ = false;
};

/// Writes all of `text`, or throws and leaves the old file as it was.
inline void write_file(const std::filesystem::path& path, std::string_view text) {
  output_file(path).commit(text);
}

/// Throws now what writing to `path` would throw after a long run. Changes nothing.
inline void check_writable(const std::filesystem::path& path) { const output_file trial(path); }

}  // namespace kbcc::detail
