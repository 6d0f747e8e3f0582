#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#if !__has_include(<nlohmann/json.hpp>)
#error \
    "kbcc/io/json.hpp needs nlohmann/json: install nlohmann-json3-dev (Debian) or nlohmann_json (conda-forge)"
#endif
#include <nlohmann/json.hpp>

#include <kbcc/error.hpp>
#include <kbcc/real.hpp>

namespace kbcc::detail {

using json = nlohmann::json;

/// A place in a JSON document, read with checks whose errors name that place.
class json_field {
 public:
  json_field(const json& value, std::string_view file, std::string path = {})
      : value_(&value), file_(file), path_(std::move(path)) {}

  template <printable... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail(file_, path_.empty() ? "" : ", at ", path_, ": ", parts...);
  }

  [[nodiscard]] bool has(const char* key) const { return value_->contains(key); }
  json_field operator[](const char* key) const {
    if (!has(key)) refuse("\"", key, "\" is missing");
    return {(*value_)[key], file_, concat(path_, "/", key)};
  }

  [[nodiscard]] std::size_t size() const {
    if (!value_->is_array()) refuse("expected a list");
    return value_->size();
  }
  [[nodiscard]] json_field at(std::size_t index) const {
    if (index >= size()) refuse("there is no entry ", index, " among ", size());
    return {(*value_)[index], file_, concat(path_, "/", index)};
  }
  [[nodiscard]] std::vector<json_field> items() const {
    std::vector<json_field> all;
    all.reserve(size());
    for (std::size_t i = 0; i < size(); ++i) all.push_back(at(i));
    return all;
  }

  [[nodiscard]] bool flag() const {
    if (!value_->is_boolean()) refuse("expected true or false");
    return value_->get<bool>();
  }
  [[nodiscard]] std::size_t count() const {
    if (!value_->is_number_unsigned()) refuse("expected a whole number, 0 or more");
    return value_->get<std::size_t>();
  }
  [[nodiscard]] const std::string& text() const {
    if (!value_->is_string()) refuse("expected a text");
    return value_->get_ref<const std::string&>();
  }
  [[nodiscard]] std::vector<std::string> texts() const {
    std::vector<std::string> all;
    for (const json_field& item : items()) all.push_back(item.text());
    return all;
  }

  template <real Real = double>
  [[nodiscard]] Real number() const {
    if (!fits<Real>(*value_))
      refuse("expected a number that a ", sizeof(Real) == 4 ? "float" : "double", " can hold");
    return static_cast<Real>(value_->get<double>());
  }
  template <real Real = double>
  [[nodiscard]] std::vector<Real> numbers() const {
    std::vector<Real> all(size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      const json& item = (*value_)[i];
      all[i] = fits<Real>(item) ? static_cast<Real>(item.get<double>()) : at(i).number<Real>();
    }
    return all;
  }

 private:
  template <real Real>
  static bool fits(const json& item) {
    return item.is_number() && is_finite(static_cast<Real>(item.get<double>()));
  }

  const json* value_;
  std::string_view file_;
  std::string path_;
};

/// Refuses deep nesting before the parser spends memory on it.
inline json parse_json(std::string_view text, std::string_view name) {
  constexpr int deepest = 32;
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') quoted = !quoted;
    if (quoted && c == '\\') ++i;
    if (!quoted && (c == ']' || c == '}') && depth > 0) --depth;
    if (!quoted && (c == '[' || c == '{') && ++depth > deepest)
      fail(name, ": brackets are nested more than ", deepest, " deep at byte ", i + 1);
  }
  try {
    return json::parse(text);
  } catch (const json::exception& cause) {
    const std::string_view what = cause.what();
    fail(name, " is not a whole kbcc model: ", what.substr(what.find("] ") + 2, 200));
  }
}

}  // namespace kbcc::detail
