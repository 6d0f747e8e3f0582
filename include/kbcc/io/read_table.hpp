#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include <kbcc/data/table.hpp>
#include <kbcc/io/byte_source.hpp>
#include <kbcc/io/csv.hpp>
#include <kbcc/io/detail/arff_reader.hpp>
#include <kbcc/io/detail/libsvm_reader.hpp>
#include <kbcc/io/fann_data.hpp>

namespace kbcc {
namespace detail {

/// ARFF names itself. The other formats have no header and no separator to choose, so either
/// option says that the text is a plain table. `model` may be null.
inline std::unique_ptr<format_reader> reader_for(text_window& window, const read_options& options,
                                                 const encoding* model) {
  validate(options);
  if (is_arff(window)) return std::make_unique<arff_reader>(window, model);
  if (!options.header && !options.separator) {
    if (is_libsvm(window)) return std::make_unique<libsvm_reader>(window, model);
    if (is_fann_data(window)) return std::make_unique<fann_data_reader>(window);
  }
  return std::make_unique<csv_reader>(window, options, model);
}

}  // namespace detail

/// Separated text, ARFF, LIBSVM or FANN data, told apart by content. See docs/files.md.
inline table read_table(byte_source source, const read_options& options = {}) {
  detail::text_window window(std::move(source));
  return detail::reader_for(window, options, nullptr)->read({});
}

inline table read_table(const std::filesystem::path& path, const read_options& options = {}) {
  return read_table(byte_source::of_file(path), options);
}

/// `name` is for messages.
inline table parse_table(std::string_view text, std::string_view name = "table",
                         const read_options& options = {}) {
  return read_table(byte_source::of_text(text, name), options);
}

/// Reads the rows for a model a piece at a time, in memory that does not grow with their number.
/// The model's columns settle the header, and every piece has the same columns.
class table_reader {
 public:
  static constexpr std::size_t usual_rows = 4096;

  /// The encoding must outlive the reader.
  table_reader(byte_source source, const encoding& model, const read_options& options = {})
      : window_(std::make_unique<detail::text_window>(std::move(source))),
        format_(detail::reader_for(*window_, options, &model)) {}
  table_reader(byte_source, const encoding&&, const read_options& = {}) = delete;

  /// The next rows: about `rows` of them, and fewer if they are wide. Nothing after the last.
  std::optional<table> next(std::size_t rows = usual_rows) {
    if (rows == 0) detail::fail("a piece of a table needs at least 1 row");
    if (std::exchange(started_, true) && format_->at_end()) return {};
    table piece = format_->read({rows});
    detail::require_rows(piece);
    return piece;
  }

  /// All the rows that are left, as one table.
  std::optional<table> rest() { return next(detail::batch_size::all); }

 private:
  std::unique_ptr<detail::text_window> window_;
  std::unique_ptr<detail::format_reader> format_;
  bool started_ = false;
};

}  // namespace kbcc
