#include "input.hpp"

#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <utility>

#include "commands.hpp"

namespace cli {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 16;

[[noreturn]] void cannot_read(const std::string& name, const std::string& cause) {
  throw kbcc::error("cannot read '" + name + "': " + cause);
}

std::string system_cause() {
  return errno == EISDIR ? "it is a folder, not a file" : std::strerror(errno);
}

/// zlib passes on what is not gzip as it is.
kbcc::byte_source unpacked(const std::string& path) {
  const std::string name = table_name(path);
  gzFile opened = path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb");
  if (!opened) cannot_read(name, system_cause());
  const std::shared_ptr<gzFile_s> file(opened, gzclose);
  return {[file, name](std::span<char> to) {
            const std::size_t count = gzfread(to.data(), 1, to.size(), file.get());
            int status = Z_OK;
            gzerror(file.get(), &status);
            if (status == Z_ERRNO) cannot_read(name, system_cause());
            if (status == Z_MEM_ERROR) throw std::bad_alloc();
            if (status != Z_OK) cannot_read(name, "the gzip data is damaged or cut short");
            return count;
          },
          name};
}

using converter = std::shared_ptr<std::remove_pointer_t<iconv_t>>;

converter to_utf8_from(const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1)
    throw wrong_call("--encoding takes a name that `iconv -l` lists, not '" + encoding + "'");
  return {opened, iconv_close};
}

/// A `byte_source::reader` that converts another source's text.
class converted {
 public:
  converted(kbcc::byte_source source, const std::string& encoding)
      : source_(std::move(source)), encoding_(encoding), converter_(to_utf8_from(encoding)) {}

  std::size_t operator()(std::span<char> to) {
    while (given_ == ready_.size() && !(ended_ && unread_.empty())) convert_more();
    const std::size_t count = ready_.copy(to.data(), to.size(), given_);
    given_ += count;
    return count;
  }

 private:
  void convert_more() {
    const std::size_t had = unread_.size();
    unread_.resize(piece_bytes);
    unread_.resize(had + source_.read(std::span(unread_).subspan(had)));
    ended_ = unread_.size() < piece_bytes;

    ready_.resize(4 * piece_bytes);
    char *from = unread_.data(), *to = ready_.data();
    std::size_t left = unread_.size(), room = ready_.size();
    const auto failed = static_cast<std::size_t>(-1);
    const int fault = iconv(converter_.get(), &from, &left, &to, &room) == failed ? errno : 0;
    // Some encodings hold a letter back until they have seen that no accent follows.
    if (ended_ && left == 0) iconv(converter_.get(), nullptr, nullptr, &to, &room);
    unread_.erase(0, unread_.size() - left);
    ready_.resize(ready_.size() - room);
    given_ = 0;
    line_ += static_cast<std::size_t>(std::ranges::count(ready_, '\n'));
    if (fault == EILSEQ || (fault == EINVAL && ended_))
      throw kbcc::error(source_.name() + ", line " + std::to_string(line_) + ": the text is not " +
                        encoding_ + ", as --encoding says");
  }

  kbcc::byte_source source_;
  std::string encoding_;
  converter converter_;
  std::string unread_, ready_;  // before and after conversion
  std::size_t given_ = 0, line_ = 1;
  bool ended_ = false;
};

}  // namespace

kbcc::byte_source open_text(const std::string& path, const std::string& encoding) {
  kbcc::byte_source bytes = unpacked(path);
  if (encoding.empty()) return bytes;
  return {converted(std::move(bytes), encoding), table_name(path)};
}

void check_encoding(const std::string& encoding) {
  if (!encoding.empty()) to_utf8_from(encoding);
}

}  // namespace cli
