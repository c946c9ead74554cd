#pragma once

#include <string>
#include <string_view>

#include "carom/simulation.hpp"

// Scenes for tests that compare soft runs bit by bit.

namespace carom::test {

/// Overlapping bodies of very mixed sizes and masses, some fixed and some far away, with any kind of side.
Scene draw_squashed_crowd();

/// The same with two materials, spin, and either law, with or without friction and rolling resistance.
Scene draw_grains();

/// Everything that a run gives, for comparing bit by bit.
std::string outcome_of(Simulation& simulation);

/// Grains that are poured through a turning paddle onto a shaken floor that goes away, and drained.
inline constexpr std::string_view machine = R"(dimensions = 2
run = {contacts = "soft", step = 0.001}
world = {min = [0, -5], max = [150, 60], boundary = ["periodic", "open"], gravity = [0, -30], drag = 0.05}
contact = {restitution = 0.5, friction = 0.4, rolling_friction = 0.1, stiffness = 2e4}
wall = [{points = [[0, 0], [70, 0.5], [150, 0]], vibrate = {amplitude = [0, 0.1], frequency = 5}, until = 0.1},
        {points = [[60, 10], [80, 10]], rotate = {center = [70, 10], rate = 1}}]
fill = [{count = 3000, diameter = [0.7, 1.1], mass = 1, min = [0, 0], max = [150, 27], velocity = [9, -3]},
        {count = 2200, diameter = 0.8, mass = 1, min = [0, 27], max = [150, 50], velocity = [0, -9], rate = 4000}]
sink = [{min = [0, -9], max = [150, -0.5]}])";

}  // namespace carom::test
