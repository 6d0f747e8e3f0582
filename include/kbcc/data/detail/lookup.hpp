#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <kbcc/data/detail/cell_text.hpp>

namespace kbcc::detail {

inline constexpr std::size_t not_found = static_cast<std::size_t>(-1);

/// Finds a name or a label: as it is spelled, or else by a looser form that only one entry has.
class lookup {
 public:
  using loosener = std::string (*)(std::string_view);

  lookup(const std::vector<std::string>& entries, loosener loosen) : loosen_(loosen) {
    for (std::size_t i = 0; i < entries.size(); ++i) {
      exact_.try_emplace(entries[i], i);
      if (const auto [entry, is_new] = loose_.try_emplace(loosen(entries[i]), i); !is_new)
        entry->second = not_found;
    }
  }

  [[nodiscard]] std::size_t exactly(const std::string& text) const {
    const auto entry = exact_.find(text);
    return entry == exact_.end() ? not_found : entry->second;
  }
  [[nodiscard]] std::size_t operator()(const std::string& text) const {
    if (const std::size_t index = exactly(text); index != not_found) return index;
    const auto entry = loose_.find(loosen_(text));
    return entry == loose_.end() ? not_found : entry->second;
  }

 private:
  loosener loosen_;
  std::unordered_map<std::string, std::size_t> exact_, loose_;
};

/// What "1" and "1.0", or "Yes" and "YES", have in common.
inline std::string fold_label(std::string_view label) {
  const auto number = plain_number(label);
  return number ? number_text(*number) : fold_case(label);
}

}  // namespace kbcc::detail
