"""The slope that grains leave on a ledge."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from validation import plots
from validation.program import Run
from validation.report import Check, at_most, between
from validation.statistics import Array, Estimate, fit_line, largest, mean

STRIP = 2


@dataclass(frozen=True)
class Slopes:
    """Repeated runs at each value of one setting, beside the angles that LAMMPS gave at some of them."""

    setting: str
    runs: Mapping[float, Sequence[Run]]
    lammps: Mapping[float, float]
    length: float
    fitted: tuple[float, float]  # without the top, which is flat, and the foot, which the edge steepens

    @property
    def middles(self) -> Array:
        return np.arange(STRIP / 2, self.length, STRIP)

    def surface(self, run: Run) -> Array:
        """The height of each strip: twice that of its centre of mass, which is steadier than its highest grain."""
        x, z = run.final("x", "z").T
        edges = np.arange(0.0, self.length + 1, STRIP)
        return np.asarray(2 * np.histogram(x, edges, weights=z)[0] / np.maximum(np.histogram(x, edges)[0], 1))

    def angle(self, value: float) -> Estimate:
        """In degrees."""
        chosen = (self.middles > self.fitted[0]) & (self.middles < self.fitted[1])
        gradients = [fit_line(self.middles[chosen], self.surface(run)[chosen])[0].value for run in self.runs[value]]
        return mean([math.degrees(math.atan(-gradient)) for gradient in gradients])

    def near_lammps(self, tolerance: float) -> list[Check]:
        return [
            between(f"degrees at {self.setting} {value}", self.angle(value), peer - tolerance, peer + tolerance, ".1f")
            for value, peer in self.lammps.items()
        ]

    def at_rest(self, limit: float) -> Check:
        motion = largest([run["energy.kinetic"] / run["bodies"] for repeats in self.runs.values() for run in repeats])
        return at_most("kinetic energy left for each grain, in m g d", motion, limit, ".0e")

    def figure(self) -> Figure:
        figure, left, right = plots.two_panels()
        plots.theory(left, list(self.lammps), list(self.lammps.values()), "LAMMPS", "x")
        plots.error_bars(left, list(self.runs), [self.angle(value) for value in self.runs], 0, "Carom")
        left.set(xlabel=self.setting, ylabel="angle of repose (degrees)")
        for series, value in enumerate(self.lammps):
            heights = np.array([self.surface(run) for run in self.runs[value]])
            label = f"{self.setting} {value}"
            plots.error_bars(right, self.middles, [mean(strip) for strip in heights.T], series, label)
        right.set(xlabel="distance from the back wall / d", ylabel="height / d", ylim=(0, None))
        return figure
