#pragma once

// Everything needed to train and predict. File formats (io/) and figures (plot/) are opt-in.

#include <kbcc/analysis/evaluate.hpp>
#include <kbcc/analysis/lesion.hpp>
#include <kbcc/analysis/replicate.hpp>
#include <kbcc/analysis/statistics.hpp>
#include <kbcc/backprop/trainer.hpp>
#include <kbcc/bias/all.hpp>
#include <kbcc/cascade/presets.hpp>
#include <kbcc/cascade/score/fahlman.hpp>
#include <kbcc/cascade/score/loss_reduction.hpp>
#include <kbcc/cascade/score/projected_covariance.hpp>
#include <kbcc/cascade/solver/lbfgs.hpp>
#include <kbcc/cascade/solver/newton.hpp>
#include <kbcc/cascade/trainer.hpp>
#include <kbcc/data/problems.hpp>
#include <kbcc/data/shapes.hpp>
#include <kbcc/fit/cross_validate.hpp>
#include <kbcc/fit/fit.hpp>
#include <kbcc/fit/preview.hpp>
#include <kbcc/loss/all.hpp>
#include <kbcc/minimal/minimize.hpp>
#include <kbcc/optimizer/all.hpp>
#include <kbcc/predict.hpp>
#include <kbcc/rule/rules.hpp>
#include <kbcc/strength/all.hpp>
