#include "commands.hpp"
#include "files.hpp"
#include "notes.hpp"
#include "print.hpp"
#include "table_flags.hpp"

namespace cli {

void test(const model_call& call) {
  check_table_flags(call.table, {call.data});
  const kbcc::model<> model = with_table_flags(load_model(call.model), call.table);
  const kbcc::table rows = read_table(call.data, call.table, model.encoding());
  const score_sheet scores(kbcc::evaluate(suited_to(rows, model), rows));
  print_notes(scores.notes);
  print(scores, call.json);
}

}  // namespace cli
