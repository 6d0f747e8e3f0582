// What prior knowledge is worth on real problems: kbcc-transfer DATA_FOLDER [DRAWS] [SEED].
// Every network is made by kbcc::fit with its defaults.

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include <kbcc/io/read_table.hpp>
#include <kbcc/kbcc.hpp>

#include "../examples/real_data/splice_rules.hpp"

namespace {

using row_list = std::vector<std::size_t>;

row_list where(const kbcc::table& rows, const std::function<bool(std::size_t)>& wanted) {
  row_list found;
  for (std::size_t r = 0; r < rows.rows(); ++r)
    if (wanted(r)) found.push_back(r);
  return found;
}

/// The table with one column's cells shuffled.
kbcc::table shuffled(const kbcc::table& rows, const std::string& name,
                     kbcc::random_generator& random) {
  const kbcc::table mixed = rows.select(random.permutation(rows.rows()));
  kbcc::table result;
  for (std::size_t c = 0; c < rows.columns(); ++c)
    result.add_cells((rows.name(c) == name ? mixed : rows).cells(c));
  return result;
}

/// One source that knows the task, and nine that do not.
struct library {
  kbcc::model<> relevant;
  std::vector<kbcc::knowledge<>> useless{};

  library(const kbcc::table& rows, const kbcc::fit_options<>& task,
          const std::vector<std::string>& other_targets, kbcc::random_generator& random)
      : relevant(kbcc::fit(rows, task)) {
    for (const std::string& target : other_targets) {
      kbcc::fit_options<> other = task;
      std::ranges::replace(other.ignore, target, task.targets[0]);
      other.targets = {target};
      other.task = kbcc::task::classify;
      useless.emplace_back(target, kbcc::fit(rows, other));
    }
    // The default would find no signal and return a constant, which is too easy to turn down.
    kbcc::fit_options<> memorise = task;
    memorise.method = kbcc::method::backprop;
    memorise.epochs = 40;
    while (useless.size() < 9) {
      memorise.seed = random.next();
      useless.emplace_back("shuffled",
                           kbcc::fit(shuffled(rows, task.targets[0], random), memorise));
    }
  }
};

/// Means over draws; accuracies in percent.
struct scores {
  double source = 0, tuned = 0, none = 0, among_ten = 0, found_first = 0, useless = 0,
         seconds_one = 0, seconds_ten = 0;

  void add(const scores& other, double share) {
    for (const auto member :
         {&scores::source, &scores::tuned, &scores::none, &scores::among_ten, &scores::found_first,
          &scores::useless, &scores::seconds_one, &scores::seconds_ten})
      this->*member += share * (other.*member);
  }
  void print(const std::string& label) const {
    std::printf("| %s | %.1f | %.1f | %.1f | %.1f | %.0f%% | %.1f | %.2f / %.2f |\n", label.c_str(),
                source, tuned, none, among_ten, found_first, useless, seconds_one, seconds_ten);
    std::fflush(stdout);
  }
};

scores compare(const kbcc::table& train, const kbcc::table& test, kbcc::fit_options<> task,
               const library& known, kbcc::random_generator& random) {
  task.seed = random.next();
  const auto with = [&](const std::vector<kbcc::knowledge<>>& sources) {
    kbcc::fit_options<> options = task;
    options.sources = sources;
    return kbcc::fit(train, options);
  };
  const auto accuracy = [&](const kbcc::model<>& model) {
    return 100 * kbcc::evaluate(model, test).accuracy;
  };
  std::vector<kbcc::knowledge<>> ten = known.useless;
  ten.insert(ten.begin() + static_cast<std::ptrdiff_t>(random.below(10)),
             {"relevant", known.relevant});
  kbcc::fit_options<> tuning = task;
  tuning.method = kbcc::method::backprop;
  tuning.from = known.relevant;

  const kbcc::fitted<> one = with({known.relevant});
  const kbcc::fitted<> many = with(ten);
  const std::vector<kbcc::recruit>& recruits = many.summary().recruits;
  return {accuracy(one),
          accuracy(kbcc::fit(train, tuning)),
          accuracy(with({})),
          accuracy(many),
          !recruits.empty() && recruits[0].name == "relevant" ? 100.0 : 0.0,
          accuracy(with(known.useless)),
          one.summary().seconds,
          many.summary().seconds};
}

void print_head(const char* title) {
  std::printf(
      "\n| %s | With the source | Fine-tuned | No source | Ten sources | Right one first | Nine "
      "useless | "
      "Seconds, one / ten |\n|---|---|---|---|---|---|---|---|\n",
      title);
}

/// `draw()` picks the training rows from among `group`; the rest of the group is the test.
scores over_draws(const kbcc::table& all, const row_list& group, const kbcc::fit_options<>& task,
                  const library& known, std::size_t draws, kbcc::random_generator& random,
                  const std::function<row_list()>& draw) {
  scores mean;
  for (std::size_t d = 0; d < draws; ++d) {
    const row_list train = draw();
    row_list test = group;
    std::erase_if(test, [&](std::size_t r) { return std::ranges::count(train, r) > 0; });
    mean.add(compare(all.select(train), all.select(test), task, known, random),
             1 / static_cast<double>(draws));
  }
  return mean;
}

void vowels(const kbcc::table& all, std::size_t draws, kbcc::random_generator& random) {
  const kbcc::fit_options<> task{.targets = {"vowel"},
                                 .ignore = {"type", "sex", "speaker", "repetition"},
                                 .seed = random.next()};
  const auto of_type = [&](const char* type) {
    return where(all, [&](std::size_t r) { return all.text(r, all.find("type")) == type; });
  };
  const auto speaker = [&](std::size_t r) { return all.number(r, all.find("speaker")); };
  const library known(all.select(of_type("m")), task, {"speaker", "repetition"}, random);
  print_head("Vowels");
  scores mean;
  for (const auto& [type, name] : {std::pair{"w", "women"}, {"c", "children"}}) {
    const row_list group = of_type(type);
    for (const std::size_t count : {1U, 2U, 4U}) {
      const scores cell = over_draws(all, group, task, known, draws, random, [&] {
        std::set<double> chosen;
        while (chosen.size() < count) chosen.insert(speaker(group[random.below(group.size())]));
        return where(all, [&](std::size_t r) { return chosen.contains(speaker(r)); });
      });
      cell.print(std::to_string(count) + " of the " + name);
      mean.add(cell, 1.0 / 6);
    }
  }
  mean.print("Mean");
}

void digits(const kbcc::table& all, std::size_t draws, kbcc::random_generator& random) {
  const kbcc::fit_options<> task{
      .targets = {"digit"}, .ignore = {"speaker", "token"}, .seed = random.next()};
  print_head("Spoken digits");
  scores mean;
  for (const char* name : {"george", "jackson", "lucas", "nicolas", "theo", "yweweler"}) {
    const auto is_new = [&, column = all.find("speaker")](std::size_t r) {
      return all.text(r, column) == name;
    };
    const library known(all.select(where(all, std::not_fn(is_new))), task, {"speaker", "token"},
                        random);
    row_list group = where(all, is_new);
    const scores cell = over_draws(all, group, task, known, draws, random, [&] {
      random.shuffle(group);
      std::multiset<double> taken;
      row_list train;
      for (const std::size_t r : group)
        if (taken.count(*taken.insert(all.number(r, all.find("digit")))) <= 2) train.push_back(r);
      return train;
    });
    cell.print(name);
    mean.add(cell, 1.0 / 6);
  }
  mean.print("Mean");
}

void splice(const kbcc::table& all, std::size_t draws, kbcc::random_generator& random) {
  std::printf("\n| Splice junctions | Error with the rules | Without |\n|---|---|---|\n");
  for (const std::ptrdiff_t count : {50, 100, 200, 1000}) {
    double with = 0;
    double without = 0;
    for (std::size_t d = 0; d < draws; ++d) {
      const row_list order = random.permutation(all.rows());
      const kbcc::table train = all.select(row_list(order.begin(), order.begin() + count));
      const kbcc::table test = all.select(row_list(order.begin() + count, order.end()));
      kbcc::fit_options<> task{.seed = random.next()};
      without += 100 * (1 - kbcc::evaluate(kbcc::fit(train, task), test).accuracy) /
                 static_cast<double>(draws);
      task.sources = {splice_rules()};
      with += 100 * (1 - kbcc::evaluate(kbcc::fit(train, task), test).accuracy) /
              static_cast<double>(draws);
    }
    std::printf("| %td rows | %.1f%% | %.1f%% |\n", count, with, without);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw kbcc::error("usage: kbcc-transfer DATA_FOLDER [DRAWS] [SEED]");
  const std::filesystem::path data = argv[1];
  const std::size_t draws = argc > 2 ? std::stoul(argv[2]) : 20;
  kbcc::random_generator random(argc > 3 ? std::stoull(argv[3]) : 1);
  vowels(kbcc::read_table(data / "vowel-peterson-barney/pb52.csv"), draws, random);
  digits(kbcc::read_table(data / "spoken-digits/fsdd_cepstra.csv"), draws, random);
  splice(by_base(kbcc::read_table(data / "splice/splice.data")), draws, random);
} catch (const std::exception& fault) {
  std::fprintf(stderr, "%s\n", fault.what());
  return 1;
}
