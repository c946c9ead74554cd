import subprocess
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

BOUNDARY = {"track": "ff ss pp", "periodic": "pp ff pp", "unbounded": "ss ss ss", "poured": "pp pp ss"}


def lammps(run, commands):
    """The bodies that LAMMPS holds after some commands."""
    Path("in.lmp").write_text(
        f"""
        dimension {2 if run.name in ("track", "periodic") else 3}
        boundary {BOUNDARY[run.name]}
        atom_style sphere
        atom_modify map array
        {commands}
        write_dump all custom seen.txt id type x y z vx vy vz omegax omegay omegaz diameter mass &
          modify sort id format float %.17g
        """
    )
    outcome = subprocess.run(["lmp", "-in", "in.lmp", "-log", "none"], capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stdout
    table = np.loadtxt("seen.txt", skiprows=9, ndmin=2)
    names = ["id", "type", "position", "velocity", "spin", "diameter", "mass"]
    return {name: part.squeeze() for name, part in zip(names, np.hsplit(table, [1, 2, 5, 8, 11, 12]))}


def test_data_file_gives_every_body(run):
    run.write("--final", "end.data")
    assert Path("end.data").read_text().splitlines()[0].endswith("boundary " + BOUNDARY[run.name])
    seen = lammps(run, "read_data end.data")
    for name in ["id", "position", "velocity", "spin", "diameter"]:
        assert_array_equal(seen[name], run.frames[-1][name], name)
    assert_allclose(seen["mass"], run.frames[-1]["mass"], rtol=1e-15)
    assert list(seen["type"]) == ([1] * 9 + [2] * 4 if run.name == "periodic" else [1] * len(seen["id"]))


def test_dump_gives_a_frame_from_its_middle(run):
    run.write("--final", "end.data")
    run.write("--trajectory", "run.dump")
    fields = "x y vx vy" if run.name in ("track", "periodic") else "x y z vx vy vz"
    seen = lammps(run, f"read_data end.data\nread_dump run.dump 3 {fields} box yes purge yes add keep replace no")
    for name in ["id", "position", "velocity"]:
        assert_array_equal(seen[name], run.frames[3][name], name)


def test_dump_has_the_columns_that_lammps_writes_for_the_same_bodies(run):
    """read_dump takes no spins, sizes or masses, so LAMMPS gets them from a data file and writes a dump to compare."""
    run.write("--final", "end.data")
    run.write("--final", "end.dump")
    lammps(run, "read_data end.data")
    ours, theirs = (Path(name).read_text().splitlines() for name in ["end.dump", "seen.txt"])
    assert ours[:5] == theirs[:5]
    assert ours[8].split() == theirs[8].split() + ["time"]
    assert_allclose(np.loadtxt(ours[9:], ndmin=2)[:, :-1], np.loadtxt(theirs[9:], ndmin=2), rtol=1e-15)
    for flags, our_sides, their_sides in zip(BOUNDARY[run.name].split(), ours[5:8], theirs[5:8]):
        if flags != "ss":
            assert_array_equal(np.loadtxt([our_sides]), np.loadtxt([their_sides]))


def test_dump_gives_the_time_of_each_frame(run):
    run.write("--trajectory", "run.dump")
    frames = Path("run.dump").read_text().split("ITEM: TIMESTEP")[1:]
    assert len(frames) == len(run.times)
    for frame, time, bodies in zip(frames, run.times, run.frames):
        assert [float(row.split()[-1]) for row in frame.splitlines()[9:]] == [time] * len(bodies["id"])
