#pragma once

// What saving needs of POSIX and the standard library lacks: owners, links and open descriptors.

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/xattr.h>
#endif

#include <cerrno>
#include <cstddef>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace kbcc::detail {

inline std::string system_cause() { return std::generic_category().message(errno); }

/// An open file, or none. A call that returns false leaves its cause in errno.
class descriptor {
 public:
  explicit descriptor(int number = -1) : number_(number) {}
  descriptor(descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  descriptor& operator=(descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] bool is_writable() const {
    return number_ >= 0 && (::fcntl(number_, F_GETFL) & O_ACCMODE) != O_RDONLY;
  }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(status().st_size); }

  /// Whether the file may be so long. A write past the limit (ulimit -f) would kill the process.
  [[nodiscard]] bool may_reach(std::size_t bytes) const {
    rlimit limit{};
    if (!S_ISREG(status().st_mode) || ::getrlimit(RLIMIT_FSIZE, &limit) != 0) return true;
    errno = EFBIG;
    return bytes <= limit.rlim_cur;
  }

  [[nodiscard]] bool write(std::string_view text) const {
    while (!text.empty()) {
      const ssize_t written = ::write(number_, text.data(), text.size());
      if (written < 0 && errno != EINTR) return false;
      if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
  }
  /// Returns once the text is on the disk, since a full disk may show only then.
  [[nodiscard]] bool store(std::string_view text, std::size_t offset) const {
    return ::lseek(number_, static_cast<off_t>(offset), SEEK_SET) >= 0 && write(text) &&
           (::fsync(number_) == 0 || errno == EINVAL);
  }
  [[nodiscard]] bool truncate(std::size_t bytes) const {
    return ::ftruncate(number_, static_cast<off_t>(bytes)) == 0;
  }

  /// Whether the file has other names or an access control list, which a new file would lack.
  [[nodiscard]] bool has_links_or_acl() const {
#if defined(__linux__)
    if (::fgetxattr(number_, "system.posix_acl_access", nullptr, 0) > 0) return true;
#endif
    return status().st_nlink > 1;
  }
  [[nodiscard]] bool copy_owner_and_mode(const descriptor& from) const {
    const struct stat old = from.status();
    return ::fchown(number_, old.st_uid, old.st_gid) == 0 &&
           ::fchmod(number_, old.st_mode & ~mode_t{S_IFMT}) == 0;
  }

 private:
  [[nodiscard]] struct stat status() const {
    struct stat found{};
    ::fstat(number_, &found);
    return found;
  }

  int number_;
};

}  // namespace kbcc::detail
