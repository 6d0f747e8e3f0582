#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/data/detail/cell_text.hpp>
#include <kbcc/data/detail/text_index.hpp>

namespace kbcc::detail {

/// Finds a name or a label: as it is spelled, or else by a looser form that only one entry has.
class lookup {
 public:
  using loosener = std::string (*)(std::string_view);

  lookup(const std::vector<std::string>& entries, loosener loosen) : loosen_(loosen) {
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (exact_.insert(entries[i]) == of_exact_.size()) of_exact_.push_back(i);
      if (const std::size_t form = loose_.insert(loosen(entries[i])); form == of_loose_.size())
        of_loose_.push_back(i);
      else
        of_loose_[form] = not_found;
    }
  }

  [[nodiscard]] std::size_t exactly(std::string_view text) const {
    const std::size_t found = exact_.find(text);
    return found == not_found ? not_found : of_exact_[found];
  }
  [[nodiscard]] std::size_t operator()(std::string_view text) const {
    if (const std::size_t index = exactly(text); index != not_found) return index;
    const std::size_t found = loose_.find(loosen_(text));
    return found == not_found ? not_found : of_loose_[found];
  }

 private:
  loosener loosen_;
  text_index exact_, loose_;
  std::vector<std::size_t> of_exact_, of_loose_;  // the entry for each of their texts
};

/// What "1" and "1.0", or "Yes", "YES" and "'yes'", have in common.
inline std::string fold_label(std::string_view label) {
  if (label.size() > 2 && label[0] == '\'' && label.back() == '\'')
    label = label.substr(1, label.size() - 2);
  const auto number = plain_number(label);
  return number ? number_text(*number) : fold_case(label);
}

}  // namespace kbcc::detail
