// kbcc-predict-time MODEL TABLE: the seconds that the model takes to answer all the table's rows.

#include <iostream>

#include <kbcc/io/json.hpp>
#include <kbcc/io/read_table.hpp>
#include <kbcc/training/observer.hpp>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: kbcc-predict-time MODEL TABLE\n";
    return 2;
  }
  const kbcc::model<> model = kbcc::load(argv[1]);
  const kbcc::table rows = kbcc::read_table(argv[2]);
  const kbcc::detail::stopwatch clock;
  const auto answers = model.classes().empty() ? model.predict(rows) : model.probabilities(rows);
  std::cout << clock.seconds() << '\n';
  return answers.size() > 0 ? 0 : 1;
}
