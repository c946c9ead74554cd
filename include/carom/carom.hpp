#pragma once

// All of Carom's public interface.

#include "carom/checkpoint.hpp"
#include "carom/compare.hpp"
#include "carom/console.hpp"
#include "carom/error.hpp"
#include "carom/explain.hpp"
#include "carom/files.hpp"
#include "carom/fit.hpp"
#include "carom/joint_figure.hpp"
#include "carom/lesson.hpp"
#include "carom/plot.hpp"
#include "carom/ranks.hpp"
#include "carom/rewrite.hpp"
#include "carom/ride.hpp"
#include "carom/scene.hpp"
#include "carom/simulation.hpp"
#include "carom/sweep.hpp"
