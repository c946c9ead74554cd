import ase.io
from numpy.testing import assert_array_equal

# The sides of the cell, and which are periodic.
CELLS = {
    "track": ([10, 0, 0], [False, False, False]),
    "periodic": ([7, 5, 0], [True, False, False]),
    "unbounded": ([0, 0, 0], [False, False, False]),
    "poured": ([3, 3, 0], [True, True, False]),
}


def test_extended_xyz_gives_every_frame(run):
    run.write("--trajectory", "run.xyz")
    frames = ase.io.read("run.xyz", ":")
    assert [atoms.info["Time"] for atoms in frames] == list(run.times)
    for atoms, bodies in zip(frames, run.frames):
        assert (list(atoms.cell.lengths()), list(atoms.pbc)) == CELLS[run.name]
        assert_array_equal(atoms.arrays["id"], bodies["id"])
        assert_array_equal(atoms.positions, bodies["position"])
        assert_array_equal(atoms.arrays["velo"], bodies["velocity"])
        assert_array_equal(atoms.arrays["omega"], bodies["spin"])
        assert_array_equal(2 * atoms.arrays["radius"], bodies["diameter"])
        assert_array_equal(atoms.get_masses(), bodies["mass"])
