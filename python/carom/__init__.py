"""Colliding blocks, discs, polygons and spheres, by exact impacts or by spring forces.

>>> import carom
>>> sim = carom.Simulation(carom.load("colliding-blocks"))
>>> sim.advance(10)
>>> sim.summary.collisions
11
"""

from carom import _core
from carom.errors import Error, InputError, RunError, RunWarning
from carom.measuring import Fields
from carom.results import Columns, Summary
from carom.scene import Answer, Scene, built_in_scenes, load
from carom.simulation import Simulation, resume
from carom.tables import Table

__version__ = _core.version

__all__ = [
    "Answer",
    "Columns",
    "Error",
    "Fields",
    "InputError",
    "RunError",
    "RunWarning",
    "Scene",
    "Simulation",
    "Summary",
    "Table",
    "built_in_scenes",
    "load",
    "resume",
]
