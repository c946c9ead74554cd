"""A run on any number of ranks against the same run in one process."""

import csv
import io
import json

import pytest

OUTPUTS = [
    *("--final", "end.csv", "--trajectory", "frames.pvd", "--series", "series.csv", "--plot", "plot.svg"),
    *("--movie", "movie.gif", "--every", "0.25", "--events", "events.csv"),
    *("--watch", "walls.ramp.force", "--watch", "walls.paddle.torque", "--watch", "bob.position"),
]


def run_chute(carom, ranks):
    done = carom.run(ranks, f"chute{ranks}", "run", carom.scenes / "chute.toml", "--json", *OUTPUTS)
    return json.loads(done.stdout)


def without_machine(summary):
    return {key: value for key, value in summary.items() if key not in ("seconds", "threads", "ranks")}


@pytest.fixture(scope="module")
def alone(carom):
    summary = run_chute(carom, 0)
    assert summary["steps"] == 1000
    assert summary["balanced"]
    assert summary["removed"] > 100
    assert summary["energy"]["rotational"] > 0
    assert all(any(summary["walls"][name]["impulse"]) for name in ("ramp", "paddle", "floor"))
    return summary


@pytest.mark.parametrize("ranks", [1, 2, 3, 4])
def test_every_output_has_the_same_bytes(carom, alone, ranks):
    summary = run_chute(carom, ranks)
    assert summary["ranks"] == ranks
    assert without_machine(summary) == without_machine(alone)
    assert carom.differing_files("chute0", f"chute{ranks}") == []

    names = [row["name"] for row in csv.DictReader(io.StringIO(carom.files(f"chute{ranks}")["end.csv"].decode()))]
    assert len(set(names)) == len(names) == 1 + 1500 + 300 - summary["removed"]


@pytest.mark.parametrize(("final", "trajectory"), [("data", "dump"), ("toml", "xyz"), ("vtp", "csv")])
def test_the_other_formats_too(carom, final, trajectory):
    outputs = ["--final", f"end.{final}", "--trajectory", f"frames.{trajectory}", "--every", "0.0305"]
    for ranks in (0, 3):
        carom.run(ranks, f"{final}{ranks}", "run", carom.scenes / "chute.toml", "--until", "0.1", *outputs)
    assert carom.differing_files(f"{final}0", f"{final}3") == []


def test_threads_work_inside_ranks_on_an_imported_crowd(carom):
    rows = [f"{x},{y},{(7 * x + 3 * y) % 5 - 2},{(3 * x + 5 * y) % 7 - 3}" for x in range(100) for y in range(60)]
    (carom.root / "crowd.csv").write_text("\n".join(["x,y,vx,vy", *rows]))
    (carom.root / "crowd.toml").write_text(
        """dimensions = 2
        run = {contacts = "soft", duration = 0.3}
        contact = {law = "hertz", friction = 0.3}
        material = {default = {youngs_modulus = 1e5}}
        import = [{file = "crowd.csv", diameter = 0.9}]"""
    )
    for ranks, threads in ((0, 1), (2, 2)):
        done = carom.run(
            ranks, f"crowd{ranks}", "run", "../crowd.toml", "--threads", threads, "--final", "end.csv", "--json"
        )
        assert json.loads(done.stdout)["threads"] == threads
    assert carom.differing_files("crowd0", "crowd2") == []


def test_joints_and_welds_reach_across_ranks(carom):
    (carom.root / "putty.toml").write_text(
        """dimensions = 3
        run = {contacts = "soft", duration = 0.3}
        world = {min = [0, 0, 0], max = [12, 12, 12], boundary = ["periodic", "periodic", "wall"]}
        contact = {stick = true, stiffness = 2e4}
        body = [{name = "a", diameter = 2, position = [6, 6, 2]}, {name = "b", diameter = 1, position = [6, 6, 10]}]
        joint = [{kind = "rod", from = "a", to = "b", from_point = [0.5, 0, 0]}]
        fill = [{count = 600, diameter = 1, mass = 1, temperature = 4}]"""
    )
    for ranks in (0, 3):
        done = carom.run(ranks, f"putty{ranks}", "run", "../putty.toml", "--final", "end.toml", "--json")
        assert json.loads(done.stdout)["touching"] > 400
    assert carom.differing_files("putty0", "putty3") == []


def test_clumps_necks_bridges_and_bonds_reach_across_ranks(carom):
    outputs = ["--final", "end.csv", "--trajectory", "frames.pvd", "--every", "0.0505", "--events", "events.csv"]
    summaries = []
    for ranks in (0, 2, 3):
        done = carom.run(ranks, f"grains{ranks}", "run", carom.scenes / "grains.toml", "--json", *outputs)
        summaries.append(without_machine(json.loads(done.stdout)))
        assert summaries[-1] == summaries[0]
        assert carom.differing_files("grains0", f"grains{ranks}") == []
    assert summaries[0]["bonds"] > 100
    assert all(summaries[0]["energy"][loss] > 0 for loss in ("necks", "bridges", "breakage"))


@pytest.mark.parametrize("scene", ["plant", "cell"])
def test_a_job_in_stages_with_its_measurements(carom, scene):
    outputs = ["--final", "end.csv", "--network", "chains.csv", "--rdf", "g.csv", "--fields", "flow.pvd"]
    outputs += ["--every", "0.25", *(["--walls", "walls.pvd"] if scene == "plant" else [])]
    summaries = []
    for ranks in (0, 2, 3):
        done = carom.run(ranks, f"{scene}{ranks}", "run", carom.scenes / f"{scene}.toml", "--json", *outputs)
        summary = without_machine(json.loads(done.stdout))
        summary["stages"] = {name: without_machine(stage) for name, stage in summary["stages"].items()}
        summaries.append(summary)
        assert summary == summaries[0]
        assert carom.differing_files(f"{scene}0", f"{scene}{ranks}") == []
    assert len(summaries[0]["stages"]) == 3


def test_more_ranks_than_bodies(carom):
    for ranks in (0, 4):
        carom.run(ranks, f"blocks{ranks}", "run", "--contacts", "soft", "--until", "0.5", "--final", "end.csv")
    assert carom.differing_files("blocks0", "blocks4") == []


def test_a_fit_is_the_same_on_ranks(carom):
    fit = ["fit", "gas", "--until", "0.2", "--vary", "contact.restitution=0.1:1", "--target", "energy.dissipated=30+-5"]
    alone, shared = (carom.run(ranks, f"fit{ranks}", *fit, "--table", "runs.csv", "--json") for ranks in (0, 3))
    assert json.loads(shared.stdout)["verdict"] == "met"
    assert shared.stdout == alone.stdout
    assert carom.differing_files("fit0", "fit3") == []


def test_a_sweep_spreads_hard_runs_and_keeps_their_order(carom):
    done = carom.run(
        3, "sweep", "sweep", "pi", "--vary", "big.mass=1,100,-1,1e4,1e6", "--watch", "collisions", status=3
    )
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert [row["collisions"] for row in rows] == ["3", "31", "", "314", "3141"]
    assert [bool(row["error"]) for row in rows] == [False, False, True, False, False]
