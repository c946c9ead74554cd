"""The studies, one to a module, in the order of the page."""

from collections.abc import Callable

from validation.program import Program
from validation.report import Report
from validation.studies import (
    beam,
    beverloo,
    dimer_repose,
    dimers,
    endurance,
    equation_of_state,
    haff,
    hertz,
    janssen,
    jkr,
    maxwell,
    oblique,
    pi,
    plane_shear,
    repose,
    restitution,
    sticky_repose,
)

STUDIES: dict[str, Callable[[Program], Report]] = {
    "equation-of-state": equation_of_state.study,
    "haff": haff.study,
    "maxwell": maxwell.study,
    "pi": pi.study,
    "endurance": endurance.study,
    "restitution": restitution.study,
    "hertz": hertz.study,
    "oblique": oblique.study,
    "jkr": jkr.study,
    "beam": beam.study,
    "plane-shear": plane_shear.study,
    "beverloo": beverloo.study,
    "janssen": janssen.study,
    "repose": repose.study,
    "sticky-repose": sticky_repose.study,
    "dimer-repose": dimer_repose.study,
    "dimers": dimers.study,
}

# The endurance run takes longer than all the others together.
DEFAULT = [name for name in STUDIES if name != "endurance"]
