#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/students_t.hpp>

#include <kbcc/analysis/statistics.hpp>

#include "runs.hpp"

namespace papers {

/// One measure of an experiment, perhaps from some of its runs only.
struct variable {
  const runs& raw;
  std::string measure;
  std::string only{};

  [[nodiscard]] std::vector<double> of(const std::string& group) const {
    return raw.of(group, measure, only);
  }
};

struct finding {
  std::string statistic;  // such as "F(3, 116)"
  double value;
  double p;

  /// Whether the first group's mean is the lower, at p < .05.
  [[nodiscard]] bool lower() const { return value < 0 && p < 0.05; }
  [[nodiscard]] std::string str() const {
    if (std::isnan(p)) return "undefined";
    return statistic + " = " + text(value, 2) +
           (p < 0.001 ? ", p < .001" : ", p = " + text(p, 3).substr(p < 0.9995 ? 1 : 0));
  }
};

/// Computes each statistic on the page, and records it for scripts/check-statistics. Every p is
/// two-sided.
class statistician {
 public:
  kbcc::summary summary(const variable& v, const std::string& group) {
    const kbcc::summary s = kbcc::summarize(v.of(group));
    record("summary", v, {group}, {s.mean, s.standard_error, s.median, s.min, s.max});
    return s;
  }

  /// The mean and its standard error.
  std::string mean(const variable& v, const std::string& group, int decimals) {
    const kbcc::summary s = summary(v, group);
    return s.count < 2 ? "too few"
                       : text(s.mean, decimals) + " ± " + text(s.standard_error, decimals);
  }

  finding anova(const variable& v, const std::vector<std::string>& groups) {
    std::vector<std::vector<double>> samples;
    samples.reserve(groups.size());
    for (const std::string& group : groups) samples.push_back(v.of(group));
    const auto [f, between, within] = kbcc::anova(samples);
    const double p =
        std::isfinite(f) ? cdf(complement(boost::math::fisher_f(between, within), f)) : certain(f);
    record("anova", v, groups, {f, between, within, p});
    return {"F(" + text(between) + ", " + text(within) + ")", f, p};
  }

  /// Welch's test of each pair, with Holm's correction over them all.
  std::vector<finding> compare(const variable& v,
                               const std::vector<std::pair<std::string, std::string>>& pairs) {
    std::vector<finding> found;
    std::vector<std::string> groups;
    std::vector<double> numbers;
    for (const auto& [a, b] : pairs) {
      const kbcc::t_statistic t = kbcc::welch_t(v.of(a), v.of(b));
      found.push_back(test(t));
      groups.insert(groups.end(), {a, b});
      numbers.insert(numbers.end(), {t.t, found.back().p});
    }
    correct(found);
    for (const finding& each : found) numbers.push_back(each.p);
    record("welch-holm", v, groups, numbers);
    return found;
  }

  finding paired(const variable& v, const std::string& a, const std::string& b) {
    const kbcc::t_statistic t = kbcc::paired_t(v.of(a), v.of(b));
    finding found = test(t);
    record("paired", v, {a, b}, {t.t, t.degrees_of_freedom, found.p});
    return found;
  }

  /// Of `v` with another measure, over the groups pooled.
  finding correlation(const variable& v, const std::string& other,
                      const std::vector<std::string>& groups) {
    std::vector<double> x, y;
    for (const std::string& group : groups) {
      std::ranges::copy(v.of(group), std::back_inserter(x));
      std::ranges::copy(v.raw.of(group, other, v.only), std::back_inserter(y));
    }
    const double r = kbcc::correlation(x, y), freedom = number(x.size()) - 2;
    const double p = test({r * std::sqrt(freedom / (1 - r * r)), freedom}).p;
    record("pearson", {v.raw, v.measure + ';' + other, v.only}, groups, {r, p});
    return {"r(" + text(freedom) + ")", r, p};
  }

  [[nodiscard]] const std::string& csv() const { return csv_; }

 private:
  /// Without any spread, a difference is certain, and no difference is undefined.
  static double certain(double statistic) { return std::isinf(statistic) ? 0 : statistic; }

  static finding test(const kbcc::t_statistic& t) {
    const double p =
        std::isfinite(t.t)
            ? 2 * cdf(complement(boost::math::students_t(t.degrees_of_freedom), std::abs(t.t)))
            : certain(t.t);
    return {"t(" + text(t.degrees_of_freedom, 0) + ")", t.t, p};
  }

  /// Holm: the k-th least p of m is multiplied by m - k + 1, and their order is kept.
  static void correct(std::vector<finding>& family) {
    std::vector<double*> order;
    for (finding& each : family)
      if (!std::isnan(each.p)) order.push_back(&each.p);
    std::ranges::sort(order, {}, [](const double* p) { return *p; });
    double floor = 0;
    for (std::size_t k = 0; k < order.size(); ++k)
      floor = *order[k] = std::clamp(*order[k] * number(order.size() - k), floor, 1.0);
  }

  void record(const std::string& kind, const variable& v, const std::vector<std::string>& groups,
              const std::vector<double>& numbers) {
    std::vector<std::string> written;
    written.reserve(numbers.size());
    for (const double value : numbers) written.push_back(text(value));
    csv_ += join({kind, v.raw.name, v.measure, v.only, join(groups, ";"), join(written, ";")}, ",");
    csv_ += '\n';
  }

  std::string csv_ = "test,file,measure,only,groups,results\n";
};

}  // namespace papers
