// Learning inside a simulator's loop: a network learns a driven pendulum's acceleration as it
// swings. Nothing in the loop allocates.

#include <array>
#include <cmath>
#include <cstdlib>
#include <iostream>

#include <kbcc/kbcc.hpp>

int main() {
  kbcc::backprop_trainer<> learner(
      kbcc::layered<float>(3, {{kbcc::unit::tanh{}, 12}, {kbcc::unit::linear{}, 1}}),
      {.optimizer = {.rate = 0.01, .momentum = 0.5}});
  kbcc::workspace<> memory = learner.network().make_workspace();

  constexpr int ticks = 20000;
  constexpr int judged = 1000;  // the last ticks
  constexpr float time_step = 0.1F;
  kbcc::random_generator random(1);
  float angle = 0;
  float speed = 0;
  double squared_error = 0;
  for (int tick = 0; tick < ticks; ++tick) {
    const auto push = static_cast<float>(random.within(2));
    const float acceleration = push - std::sin(angle) - 0.5F * speed;

    const std::array state{angle, speed, push};
    const float guess = learner.network().predict(state, memory)[0];
    learner.learn(state, std::array{acceleration});

    if (tick >= ticks - judged) squared_error += std::pow(guess - acceleration, 2);
    speed += time_step * acceleration;
    angle += time_step * speed;
  }

  const double error = std::sqrt(squared_error / judged);
  std::cout << "root mean squared error of the last " << judged << " guesses: " << error << '\n';
  return error < 0.05 ? EXIT_SUCCESS : EXIT_FAILURE;
}
