#pragma once

// Prediction alone: models, networks, units and sources. No trainer, no threads, no BLAS.

#include <kbcc/network/formula_source.hpp>
#include <kbcc/network/layered.hpp>
#include <kbcc/network/model.hpp>
#include <kbcc/network/network.hpp>
#include <kbcc/network/network_source.hpp>
#include <kbcc/unit/all.hpp>
