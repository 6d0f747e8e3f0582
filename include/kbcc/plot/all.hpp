#pragma once

#include <kbcc/plot/activation_map.hpp>
#include <kbcc/plot/curves.hpp>
#include <kbcc/plot/diagram.hpp>
#include <kbcc/plot/histogram.hpp>
#include <kbcc/plot/panels.hpp>
#include <kbcc/plot/size_path.hpp>
