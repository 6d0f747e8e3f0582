#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include <kbcc/error.hpp>

namespace kbcc::detail {

/// Numbers or text that lie end to end in memory.
template <class List>
concept contiguous = requires(List list) { list.data() + list.size(); };

/// Carries a trainer's state to bytes or back. A class lists its state once, in
/// `exchange(archive&)`, for both ways. Lengths are checked against those of the trainer that is
/// being filled.
class archive {
 public:
  archive() = default;
  /// One that loads from `bytes`, which it borrows.
  explicit archive(std::string_view bytes) : rest_(bytes), loading_(true) {}

  [[nodiscard]] bool loading() const { return loading_; }
  [[nodiscard]] const std::string& written() const { return written_; }
  [[nodiscard]] std::size_t left() const { return rest_.size(); }

  /// Numbers, lists of a length that both sides know, and classes with an `exchange`.
  template <class... Parts>
    requires(std::is_object_v<Parts> && ...)
  void operator()(Parts&... parts) {
    (one(parts), ...);
  }

  [[gnu::cold, gnu::noinline]] void bytes(void* data, std::size_t size) {
    if (size == 0) return;
    if (!loading_) {
      written_.append(static_cast<const char*>(data), size);
      return;
    }
    require(size <= rest_.size());
    std::memcpy(data, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  /// Returns the number that was saved: `now`, when saving.
  std::size_t number(std::size_t now) {
    bytes(&now, sizeof now);
    return now;
  }
  /// An enumerator, of which `last` is the highest.
  template <class Enum>
    requires std::is_enum_v<Enum>
  void choice(Enum& value, Enum last) {
    const std::size_t saved = number(static_cast<std::size_t>(value));
    require(saved <= static_cast<std::size_t>(last));
    value = static_cast<Enum>(saved);
  }
  /// Gives a list the length that was saved. An entry takes at least half its size in the file.
  template <contiguous List>
  List& resized(List& list) {
    const std::size_t size = number(list.size());
    require(!loading_ || size <= 2 * rest_.size() / sizeof *list.data());
    list.resize(size);
    return list;
  }
  /// A list that is empty, or else has `size` entries.
  template <contiguous List>
  void empty_or(std::size_t size, List& list) {
    list.resize(number(list.empty() ? 0 : 1) == 0 ? 0 : size);
    one(list);
  }
  /// Something that the options decide, which must be as it was.
  void expect(std::string_view now, std::string_view what) {
    std::string saved(now);
    one(resized(saved));
    if (saved != now) fail("it was saved with another ", what);
  }
  [[gnu::noinline]] static void require(bool holds) {
    if (!holds) fail("it does not fit this trainer and these options");
  }

 private:
  template <class Part>
    requires std::is_object_v<Part>
  void one(Part& part) {
    if constexpr (requires { part.exchange(*this); }) {
      part.exchange(*this);
    } else if constexpr (contiguous<Part>) {
      require(number(part.size()) == part.size());
      bytes(part.data(), part.size() * sizeof *part.data());
    } else if constexpr (std::is_same_v<Part, bool>) {
      part = number(part ? 1 : 0) != 0;
    } else {
      static_assert(!std::is_enum_v<Part>, "an enumerator goes through `choice`");
      static_assert(std::is_scalar_v<Part> || std::has_unique_object_representations_v<Part>);
      bytes(&part, sizeof part);
    }
  }

  std::string written_;
  std::string_view rest_;
  bool loading_ = false;
};

}  // namespace kbcc::detail
