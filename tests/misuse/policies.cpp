// Each value of MISUSE gives a policy that misses its concept. With none, the file compiles.

#include <kbcc/backprop/trainer.hpp>
#include <kbcc/cascade/trainer.hpp>

struct incomplete {
  static constexpr const char* name = "incomplete";
};

#if MISUSE == 1
kbcc::backprop_trainer<float, incomplete>* misused;
#elif MISUSE == 2
kbcc::backprop_trainer<float, kbcc::bias::none, incomplete>* misused;
#elif MISUSE == 3
kbcc::candidate_pool<float, incomplete>* misused;
#elif MISUSE == 4
kbcc::cascade_trainer<kbcc::candidate_pool<>, kbcc::optimizer::quickprop, incomplete>* misused;
#endif
