#pragma once

// What each hidden unit, source or block contributes.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <kbcc/analysis/part_effects.hpp>
#include <kbcc/io/detail/report/markup.hpp>
#include <kbcc/network/model.hpp>
#include <kbcc/network/removal.hpp>
#include <kbcc/plot/curves.hpp>
#include <kbcc/plot/detail/outline.hpp>

namespace kbcc::detail::html {

template <real Real>
class part_table {
 public:
  /// Each hidden unit and source if they are few, and otherwise each block.
  part_table(const model<Real>& trained, const encoded_rows<Real>& rows)
      : net_(trained.network()), outputs_(plain_encoding(net_.inputs(), 0)) {
    outputs_.targets = trained.encoding().targets;
    outputs_.classes = trained.classes();
    std::vector<column_range> ranges = hidden_parts(net_);
    if (ranges.size() > most && net_.hidden_blocks().size() > 1) {
      ranges.clear();
      for (std::size_t b = 0; b < net_.hidden_blocks().size(); ++b)
        ranges.push_back(net_.columns_of(b));
    }
    for (std::size_t p = 0, b = 0; p < ranges.size(); ++p) {
      if (ranges[p].first >= net_.columns_of(b).end()) ++b;
      parts_.push_back({p + 1, b, ranges[p], weights_out(ranges[p])});
    }
    const std::vector<std::size_t> chosen = sample(
        rows.data.rows(), std::clamp(work_per_score / net_.weight_count(), fewest_rows, most_rows));
    if (!chosen.empty()) data_ = take_rows(rows.data, chosen);
    for (std::size_t i = 0; i < chosen.size() && !rows.class_of.empty(); ++i)
      class_of_.push_back(rows.class_of[chosen[i]]);
    if (!chosen.empty()) effects_ = part_effects(net_, data_.inputs, ranges);
    for (std::size_t p = 0; p < effects_.size(); ++p) parts_[p].size = effects_[p].direct;
    for (const part& each : parts_) sizes_.push_back(each.size);
    if (parts_.size() <= most) return;
    std::ranges::sort(parts_, {},
                      [](const part& each) { return std::pair(-each.size, each.number); });
    parts_.resize(most);
    std::ranges::sort(parts_, {}, &part::number);
  }

  [[nodiscard]] std::string markup() const {
    if (parts_.empty()) return {};
    const bool measured = !effects_.empty();
    const double largest = std::ranges::max(parts_, {}, &part::size).size;
    std::string table =
        concat("<table><tr><th></th><th>Part</th><th>Layer</th><th>",
               measured ? "Contribution" : "Outgoing weights", "</th>",
               measured ? text("th", score_name() + " when lesioned") : "", "</tr>\n");
    for (const part& each : parts_) {
      const double share = each.size / largest;
      table += concat("<tr><td>", each.number, "</td>", text("td", name(each)), "<td>",
                      net_.layer_of(each.block), "</td><td><span class=\"bar\" style=\"width:",
                      is_finite(share) ? std::lround(220 * share) : 0, "px\"></span>",
                      number_label(each.size, 3), "</td>");
      if (measured)
        table += text("td", score(lesion(net_, each.columns, effects_[each.number - 1].means)));
      table += "</tr>\n";
    }
    std::string caption =
        measured
            ? concat(
                  "A contribution is the standard deviation of what a part adds straight to the "
                  "outputs' net inputs. A lesion holds it at its mean, for later parts too. ",
                  score_name(), " with no lesion, on the same ", data_.rows(),
                  " rows: ", score(net_), ".")
            : "The root mean square of the weights that read each part. Its effect can be "
              "measured only on rows, and this report was given none.";
    std::string overview;
    if (sizes_.size() > most) {
      caption += concat(" The table has the largest ", most, " of ", sizes_.size(), ".");
      overview = plot::curves(
          {{.y = sizes_, .line = false, .dots = true}},
          {.x = {"part"},
           .y = {.label = measured ? "contribution" : "outgoing weights", .include = {0}},
           .width = 940,
           .height = 220});
    }
    return text("p", caption) + wide(overview + table + "</table>");
  }

 private:
  static constexpr std::size_t most = 32;
  /// Each lesion takes a pass over the rows, so a large network gets fewer of them.
  static constexpr std::size_t fewest_rows = 200, most_rows = 2000, work_per_score = 1'000'000'000;

  struct part {
    std::size_t number = 0, block = 0;
    column_range columns{};
    double size = 0;
  };

  [[nodiscard]] std::string name(const part& each) const {
    const function<Real>& applied = net_.blocks()[each.block].function();
    if (applied->kind() == function_kind::source) return "source " + brief(applied->name());
    return units_label(net_.blocks()[each.block], each.columns.count);
  }

  [[nodiscard]] double weights_out(column_range from) const {
    double squares = 0, count = 0;
    for (const block<Real>& each : net_.blocks()) {
      const std::size_t start = each.reads().first;
      for (std::size_t unit = 0; unit < each.width(); ++unit)
        for (std::size_t c = std::max(from.first, start + each.inputs_of(unit).first);
             c < std::min(from.end(), start + each.inputs_of(unit).end()); ++c, ++count)
          squares += std::pow(each.weight(unit, c - start), 2);
    }
    return count > 0 ? std::sqrt(squares / count) : 0;
  }

  [[nodiscard]] std::string score_name() const { return class_of_.empty() ? "RMSE" : "Accuracy"; }

  [[nodiscard]] std::string score(const network<Real>& net) const {
    const auto answers =
        model<Real>(net, outputs_)
            .answer_encoded(data_.inputs,
                            class_of_.empty() ? answer_kind::prediction : answer_kind::class_index);
    double sum = 0, count = 0;
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const double answer = answers.data()[i];
      if (class_of_.empty()) {
        const Real target = data_.targets.data()[i];
        if (target == no_target<Real>) continue;
        const scaling& by = outputs_.targets[i % answers.shape(1)].scale;
        sum += std::pow(by.centre + by.spread * target - answer, 2);
      } else if (answer == static_cast<double>(class_of_[i])) {
        ++sum;
      }
      ++count;
    }
    const double mean = sum / count;
    return class_of_.empty() ? quantity(std::sqrt(mean)) : percent(mean);
  }

  const network<Real>& net_;
  encoding outputs_;  // with plain inputs, since each lesioned model copies it
  dataset<Real> data_;
  std::vector<std::size_t> class_of_;
  std::vector<part> parts_;
  std::vector<part_effect<Real>> effects_;
  std::vector<double> sizes_;  // of every part
};

}  // namespace kbcc::detail::html
