#pragma once

#include <filesystem>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <kbcc/plot/svg.hpp>

#include "runs.hpp"

namespace papers {

using cells = std::vector<std::string>;

/// The results, as index.html in a folder and, without the figures, as Markdown on the terminal.
class page {
 public:
  explicit page(std::filesystem::path folder) : folder_(std::move(folder)) {
    std::filesystem::create_directories(folder_ / "figures");
    std::filesystem::create_directories(folder_ / "raw");
  }

  void heading(std::size_t level, const std::string& words) {
    html_ += element("h" + std::to_string(level), words);
    std::cout << std::string(level, '#') << ' ' << words << "\n\n" << std::flush;
  }

  void say(const std::string& words) {
    html_ += element("p", words);
    std::cout << words << "\n\n";
  }

  /// The first row names the columns.
  void table(const std::vector<cells>& rows) {
    html_ += "<table>\n";
    for (const cells& row : rows) {
      const bool head = &row == rows.data();
      html_ += "<tr>";
      for (const std::string& cell : row) html_ += element(head ? "th" : "td", cell);
      html_ += "</tr>\n";
      std::cout << "| " << join(row, " | ") << " |\n";
      if (head) std::cout << '|' << join(cells(row.size(), "---"), "|") << "|\n";
    }
    html_ += "</table>\n";
    std::cout << '\n';
  }

  void figure(const std::string& name, const std::string& svg, const std::string& caption) {
    write("figures/" + name + ".svg", svg);
    html_ += "<figure>\n" + svg + element("figcaption", caption) + "</figure>\n";
  }

  void keep(const runs& raw) const { write("raw/" + raw.name + ".csv", raw.csv()); }

  void write(const std::filesystem::path& name, const std::string& content) const {
    std::ofstream file(folder_ / name, std::ios::binary);
    if (!(file << content).flush())
      throw std::runtime_error("cannot write " + (folder_ / name).string());
  }

  void finish() const {
    write("index.html", R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>kbcc: the papers replicated</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #222; max-width: 72em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; margin: 1em 0; display: block; overflow-x: auto }
th, td { padding: .25em .7em; border-bottom: 1px solid #ddd; text-align: left }
figure { margin: 1.5em 0 } figure > svg { max-width: 100%; height: auto } figcaption { color: #555 }
</style>
)" + html_ + "</html>\n");
    std::cout << "The page, with its figures: " << (folder_ / "index.html").string() << '\n';
  }

 private:
  static std::string element(const std::string& tag, const std::string& words) {
    return '<' + tag + '>' + kbcc::plot::escape(words) + "</" + tag + ">\n";
  }

  std::filesystem::path folder_;
  std::string html_;
};

}  // namespace papers
