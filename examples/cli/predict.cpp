#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iostream>

#include <kbcc/io/read_table.hpp>

#include "commands.hpp"
#include "files.hpp"
#include "input.hpp"
#include "notes.hpp"
#include "table_flags.hpp"
#include "text.hpp"

namespace cli {
namespace {

/// The digits that a float network means, which are more where the value lies far from 0.
int digits_for(double value, double spread) {
  const double size = std::abs(value / spread);
  return size > 3 ? static_cast<int>(std::min(7.5 + std::log10(size), 17.0)) : 7;
}

/// Writes a model's answers as CSV. A file or a pipe gets its names and labels unchanged.
class answer_writer {
 public:
  explicit answer_writer(const kbcc::encoding& columns) : columns_(columns) {
    for (const kbcc::target_column& target : columns.targets) {
      const std::string unnamed =
          columns.targets.size() == 1 ? "prediction" : "prediction_" + target.name;
      text_ += (text_.empty() ? "" : ",") + cell(columns.has_header ? target.name : unnamed);
    }
    for (const std::string& label : columns.classes) {
      text_ += "," + cell("p(" + label + ")");
      labels_.push_back(cell(label));
    }
    text_ += '\n';
  }

  /// Predictions, or each class's probability. The header goes out with the first.
  void write(const xt::xtensor<double, 2>& answers) {
    const std::size_t width = answers.shape(1);
    const bool classes = !labels_.empty();
    for (std::size_t r = 0; r < answers.shape(0); ++r) {
      const double* const row = answers.data() + r * width;
      if (classes)
        text_ += labels_[static_cast<std::size_t>(std::max_element(row, row + width) - row)];
      for (std::size_t k = 0; k < width; ++k) {
        if (classes || k > 0) text_ += ',';
        append_number(text_, row[k], std::chars_format::general,
                      digits_for(row[k], classes ? 1 : columns_.targets[k].scale.spread));
      }
      text_ += '\n';
    }
    std::cout << text_;
    flush_output();
    text_.clear();
  }

 private:
  static std::string cell(const std::string& text) {
    return kbcc::csv_cell(isatty(STDOUT_FILENO) != 0 ? visible(text) : text);
  }

  const kbcc::encoding& columns_;
  std::vector<std::string> labels_;
  std::string text_;
};

/// Fewer where each has many answers.
std::size_t rows_at_once(const kbcc::encoding& columns) {
  constexpr std::size_t most_numbers = std::size_t{1} << 19;
  return std::clamp<std::size_t>(most_numbers / columns.network_outputs(), 1,
                                 kbcc::table_reader::usual_rows);
}

}  // namespace

void predict(const model_call& call) {
  check_table_flags(call.table, {call.data});
  const kbcc::model<> model = with_table_flags(load_model(call.model), call.table);
  const kbcc::encoding& columns = model.encoding();
  const auto kind =
      columns.classes.empty() ? kbcc::answer_kind::prediction : kbcc::answer_kind::probabilities;
  kbcc::table_reader reader(open_text(call.data, call.table.encoding), columns, call.table.reading);
  answer_writer out(columns);
  kbcc::table_encoder encoder = model.make_encoder();
  while (const auto piece = reader.next(rows_at_once(columns)))
    out.write(model.answer(*piece, kind, encoder));
  print_notes(encoder.notes());
}

}  // namespace cli
