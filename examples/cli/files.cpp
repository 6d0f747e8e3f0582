#include "files.hpp"

#include <cctype>
#include <filesystem>

#include <kbcc/io/fann_network.hpp>
#include <kbcc/io/file.hpp>
#include <kbcc/io/json.hpp>
#include <kbcc/io/read_table.hpp>

#include "input.hpp"

namespace cli {

kbcc::table read_table(const std::string& path, const table_flags& flags) {
  return kbcc::read_table(open_text(path, flags.encoding), flags.reading);
}

kbcc::table read_table(const std::string& path, const table_flags& flags,
                       const kbcc::encoding& model) {
  return *kbcc::table_reader(open_text(path, flags.encoding), model, flags.reading).rest();
}

kbcc::model<> load_model(const std::string& path) {
  const std::string text = kbcc::read_file(path);
  return kbcc::is_fann_network(text) ? kbcc::parse_fann_network(text, path)
                                     : kbcc::parse_model(text, {}, path);
}

kbcc::model<> suited_to(const kbcc::table& rows, const kbcc::model<>& model) {
  const std::size_t classes = rows.columns() == 0 ? 0 : rows.cells(rows.columns() - 1).one_of;
  return classes > 1 && model.encoding().targets.size() == classes ? kbcc::as_classifier(model)
                                                                   : model;
}

void save_model(const kbcc::model<>& model, const std::string& path) { kbcc::save(model, path); }

std::string extension_of(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

void check_output(const std::string& path, const std::vector<std::string>& inputs) {
  std::error_code absent;
  for (const std::string& input : inputs)
    if (std::filesystem::equivalent(path, input == "-" ? "/dev/stdin" : input, absent))
      throw wrong_call("the output would overwrite " + table_name(input) +
                       ", which this command reads");
  kbcc::check_writable(path);
}

}  // namespace cli
