"""The command line of bench/run."""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from bench import hopper, machine, newer_lammps, page
from bench.parts import PARTS
from bench.programs import Bench
from validation import ROOT
from validation.program import RunError

RESULTS = ROOT / "build" / "bench"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description="Measures Carom beside its peers, and rewrites docs/performance.md. Fails if a row is void.",
        epilog=f"Parts: {', '.join(PARTS)}. Their figures are kept as JSON in build/bench.",
    )
    option = parser.add_argument
    option("parts", nargs="*", default=list(PARTS), metavar="PART", help="run and rewrite only these")
    option("--program", type=program, metavar="FILE", help="measure this program instead of building one")
    option("--newer-lammps", type=program, metavar="FILE", help="race this lmp in place of conda-forge's")
    option("--states", type=Path, default=RESULTS / "states", metavar="FOLDER", help="keep starting states here")
    option("--rounds", type=int, default=3, metavar="N", help="take the best of so many runs (3)")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--quick", action="store_true", help="check that everything runs, and leave the page and the figures alone")
    mode("--saved", action="store_true", help="rewrite the page from the kept figures, and measure nothing")
    arguments = parser.parse_args()
    for name in arguments.parts:
        if name not in PARTS:
            parser.error(f"there is no part '{name}'; choose from {', '.join(PARTS)}")
        if arguments.saved and not kept(name).exists():
            parser.error(f"no figures are kept for '{name}'; measure them with: bench/run {name}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def program(text: str) -> Path:
    if not (os.path.isfile(text) and os.access(text, os.X_OK)):
        raise argparse.ArgumentTypeError(f"there is no program at {text}")
    return Path(text).absolute()


def kept(part: str) -> Path:
    return RESULTS / f"{part}.json"


def prepare(arguments: argparse.Namespace) -> Bench:
    if not arguments.program:
        subprocess.run([ROOT / "run", "--version"], check=True)
    RESULTS.mkdir(parents=True, exist_ok=True)
    arguments.states.mkdir(parents=True, exist_ok=True)
    hopper.write_mesh(arguments.states / "hopper.stl")
    newer = arguments.newer_lammps
    if not newer and "races" in arguments.parts:
        newer = newer_lammps.install(RESULTS / "lammps")
    return Bench(
        program=arguments.program or ROOT / "build" / "carom",
        folder=arguments.states.absolute(),
        rounds=1 if arguments.quick else arguments.rounds,
        quick=arguments.quick,
        newer_lammps=newer,
    )


def measure(name: str, bench: Bench) -> Any:
    start = time.perf_counter()
    result = {"machine": machine.description(bench), "rounds": bench.rounds, "figures": PARTS[name].measure(bench)}
    if not bench.quick:
        kept(name).write_text(json.dumps(result, indent=1) + "\n")
    print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    return result


def main() -> int:
    arguments = parse_arguments()
    bench = None if arguments.saved else prepare(arguments)
    reports, conditions = {}, {}
    for name in arguments.parts:
        print(f"== {name}", flush=True)
        result = measure(name, bench) if bench else json.loads(kept(name).read_text())
        reports[name] = PARTS[name].report(result["figures"])
        runs = f"the best of {result['rounds']} runs" if result["rounds"] > 1 else "single runs"
        conditions[name] = f"{result['machine']}, from {runs}"
        print(page.section(reports[name]), *reports[name].losses, sep="\n", flush=True)
    if not arguments.quick:
        page.update(reports, conditions)
    void = [name for name, report in reports.items() if report.voids]
    print(f"Rows are void in: {', '.join(void)}." if void else "Every row counts.")
    return 1 if void else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, RunError, page.PageError, subprocess.CalledProcessError) as problem:
        sys.exit(f"bench/run: {problem}")
    except KeyboardInterrupt:
        sys.exit(130)
