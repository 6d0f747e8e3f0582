#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace kbcc::detail {

inline constexpr std::size_t not_found = static_cast<std::size_t>(-1);

/// Numbers distinct texts in the order in which they come. Unlike std::unordered_map it allocates
/// nothing for each text, and a search copies nothing.
class text_index {
 public:
  [[nodiscard]] std::size_t size() const { return ends_.size(); }

  /// The text's number, or not_found.
  [[nodiscard]] std::size_t find(std::string_view text) const {
    return slots_.empty() ? not_found : std::size_t{slots_[slot_of(text, hash_of(text))].entry} - 1;
  }

  /// The text's number, which is the former `size()` if it is new.
  std::size_t insert(std::string_view text) {
    if (2 * size() >= slots_.size()) grow();
    const std::uint32_t hash = hash_of(text);
    slot& found = slots_[slot_of(text, hash)];
    if (found.entry == 0) {
      letters_ += text;
      ends_.push_back(letters_.size());
      found = {hash, static_cast<std::uint32_t>(size())};
    }
    return found.entry - 1;
  }

 private:
  struct slot {
    std::uint32_t hash = 0;
    std::uint32_t entry = 0;  // 1 + the text's number, or 0 while it is free
  };

  static std::uint32_t hash_of(std::string_view text) {
    return static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
  }

  [[nodiscard]] std::string_view text_of(std::size_t number) const {
    const std::size_t start = number == 0 ? 0 : ends_[number - 1];
    return {letters_.data() + start, ends_[number] - start};
  }

  [[nodiscard]] std::size_t slot_of(std::string_view text, std::uint32_t hash) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t i = hash & mask;
    while (slots_[i].entry != 0 && (slots_[i].hash != hash || text_of(slots_[i].entry - 1) != text))
      i = (i + 1) & mask;
    return i;
  }

  [[gnu::noinline]] void grow() {
    std::vector<slot> larger(std::max<std::size_t>(16, 2 * slots_.size()));
    const std::size_t mask = larger.size() - 1;
    for (const slot& each : slots_) {
      if (each.entry == 0) continue;
      std::size_t i = each.hash & mask;
      while (larger[i].entry != 0) i = (i + 1) & mask;
      larger[i] = each;
    }
    slots_.swap(larger);
  }

  std::string letters_;
  std::vector<std::size_t> ends_;
  std::vector<slot> slots_;  // a power of two of them, at most half in use
};

}  // namespace kbcc::detail
