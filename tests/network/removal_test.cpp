// Bundle: core

#include <kbcc/network/removal.hpp>

#include "support/errors.hpp"
#include "support/samples.hpp"

TEST_CASE("a network without some parts acts as if their values were 0, or constants") {
  for (std::size_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    kbcc::random_generator random(seed);
    const auto net = support::random_network(3, 2, seed % 3, seed);
    const std::vector<kbcc::column_range> parts = kbcc::hidden_parts(net);
    std::vector<std::size_t> gone = random.permutation(parts.size());
    gone.resize(seed % 8 == 0 ? parts.size() : random.below(parts.size()));
    std::vector<double> held(seed % 2 == 0 ? net.hidden_units() : 0);
    for (double& value : held) value = random.within(1);

    auto silenced = net;
    std::size_t lost = 0;
    for (const std::size_t part : gone) {
      lost += parts[part].count;
      for (const reference::link& link : reference::links(silenced, 0, net.blocks().size())) {
        if (link.column < parts[part].first || link.column >= parts[part].end()) continue;
        if (!held.empty())
          silenced.offset(link.block, link.unit) += *link.value * held[link.column - 3];
        *link.value = 0;
      }
    }
    const auto smaller = kbcc::remove_parts(net, gone, held);
    CHECK(smaller.hidden_units() == net.hidden_units() - lost);
    const reference::numbers row{0.3, -0.8, 0.5};
    support::check_close(reference::columns(smaller, row).back(),
                         reference::columns(silenced, row).back(), 1e-12);
  }
}

TEST_CASE("removal refuses a part that is not there") {
  const auto net = kbcc::layered<double>(2, {{kbcc::unit::sine{}, 2}, {kbcc::unit::sine{}, 1}});
  support::check_error([&] { return kbcc::remove_parts(net, std::vector<std::size_t>{2}); },
                       {"no hidden part 2"});
}
