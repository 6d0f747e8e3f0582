#pragma once

// Pieces of the report's markup. Whatever is not markup goes through `plot::escape`.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <kbcc/plot/detail/label.hpp>
#include <kbcc/plot/svg.hpp>
#include <kbcc/random.hpp>

namespace kbcc::detail::html {

inline constexpr std::string_view style_sheet = R"(
body{font:15px/1.45 Helvetica,Arial,sans-serif;color:#222;background:#fff;max-width:980px;
margin:2em auto;padding:0 1em;overflow-wrap:break-word}
h1{font-size:1.6em}h2{font-size:1.15em;margin-top:2em;border-bottom:1px solid #ddd}h3{font-size:1em}
p{color:#555;margin:.5em 0}.wide{overflow-x:auto}.wide svg{vertical-align:top}
table{border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}
th,td{padding:2px 14px 2px 0;text-align:left;vertical-align:top}th{white-space:nowrap}
.bar{display:inline-block;height:10px;margin-right:6px;background:#0072b2}
.key{display:inline-block;margin-right:12px}
.key i{display:inline-block;width:11px;height:11px;margin-right:4px}
.grid{font-size:12px}.grid th,.grid td{padding:3px 4px;min-width:20px;text-align:center}
.grid td{border:1px solid #eee}.grid th{max-width:160px;overflow:hidden;text-overflow:ellipsis}
.grid tr>:first-child{text-align:right}.grid thead th{vertical-align:bottom}
.upright span{writing-mode:vertical-rl;rotate:180deg;max-height:120px;overflow:hidden}
)";

/// An element around plain text.
inline std::string text(std::string_view tag, std::string_view words) {
  return concat('<', tag, '>', plot::escape(words), "</", tag, '>');
}

/// Figures and tables scroll sideways on a narrow screen, and keep their size.
inline std::string wide(std::string_view markup) {
  return concat("<div class=\"wide\">\n", markup, "</div>\n");
}

inline std::string section(std::string_view title, std::string_view markup) {
  return markup.empty() ? "" : concat("<section>", text("h2", title), '\n', markup, "</section>\n");
}

inline std::string key(std::string_view colour, std::string_view label) {
  return concat("<span class=\"key\"><i style=\"background:", colour, "\"></i>",
                plot::escape(label), "</span>\n");
}

/// Four digits, or all those before the point.
inline std::string quantity(double value) {
  return number_label(std::abs(value) >= 1e4 ? std::round(value) : value,
                      std::abs(value) >= 1e4 ? 12 : 4);
}

inline std::string percent(double share) { return number_label(100 * share, 4) + '%'; }

/// A user's name, cut to a length that suits a table's cell.
inline std::string brief(std::string_view name) {
  constexpr double room = 500;
  return fit_text(name, room);
}

inline std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t most = 40;
  std::string all;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i)
    all += (i > 0 ? ", " : "") + brief(names[i]);
  return names.size() > most ? concat(all, " and ", names.size() - most, " more") : all;
}

/// At most `most` row numbers, always the same ones.
inline std::vector<std::size_t> sample(std::size_t rows, std::size_t most) {
  std::vector<std::size_t> chosen = random_generator(1).permutation(rows);
  chosen.resize(std::min(rows, most));
  return chosen;
}

}  // namespace kbcc::detail::html
