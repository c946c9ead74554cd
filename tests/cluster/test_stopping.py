"""Errors, signals and checkpoints on several ranks."""

import os
import signal
import time
from pathlib import Path

import pytest

OUTPUTS = ["--final", "end.csv", "--trajectory", "frames.dump", "--series", "series.csv", "--every", "0.05"]
SAVING = ["--checkpoint", "run.ckpt", "--checkpoint-every", "0.05"]


def messages(done):
    """Carom's own, without mpirun's remarks on them."""
    return [line for line in done.stderr.splitlines() if line.startswith("carom: ") and "warning" not in line]


def ranks_of(launcher):
    """The process ids of a launcher's ranks, in their order."""
    tasks = Path(f"/proc/{launcher.pid}/task").iterdir()
    children = [int(child) for task in tasks for child in (task / "children").read_text().split()]

    def rank(child):
        return Path(f"/proc/{child}/environ").read_bytes().split(b"OMPI_COMM_WORLD_RANK=")[1].split(b"\0")[0]

    return sorted(children, key=rank)


def start_and_await_checkpoint(carom, folder):
    launcher = carom.start(3, folder, "run", carom.scenes / "chute.toml", "--until", "1e4", *OUTPUTS, *SAVING)
    while not (carom.root / folder / "run.ckpt").exists():
        assert launcher.poll() is None, launcher.communicate()
        time.sleep(0.005)
    return launcher


@pytest.fixture(scope="module")
def unbroken(carom):
    carom.run(0, "unbroken", "run", carom.scenes / "chute.toml", "--until", "3", *OUTPUTS)
    return "unbroken"


def test_a_run_passes_from_some_ranks_to_others(carom, unbroken):
    carom.run(3, "relay", "run", carom.scenes / "chute.toml", "--until", "0.25", *OUTPUTS, *SAVING)
    for ranks, end in ((0, 0.5), (4, 0.75), (2, 1), (1, 3)):
        carom.run(ranks, "relay", "resume", "run.ckpt", "--until", end)
    assert carom.differing_files(unbroken, "relay") == []


@pytest.mark.parametrize("victim", [0, 2])
def test_after_a_rank_is_killed_the_last_checkpoint_resumes(carom, unbroken, victim):
    folder = f"killed{victim}"
    launcher = start_and_await_checkpoint(carom, folder)
    os.kill(ranks_of(launcher)[victim], signal.SIGKILL)
    carom.finish(launcher, 128 + signal.SIGKILL)
    carom.run(2, folder, "resume", "run.ckpt", "--until", "3")
    assert carom.differing_files(unbroken, folder) == []


@pytest.mark.parametrize(("warning", "ranks"), [(signal.SIGTERM, [2, 1, 0]), (signal.SIGUSR1, [1])])
def test_a_batch_systems_warning_gets_a_checkpoint_of_that_moment(carom, unbroken, warning, ranks):
    launcher = start_and_await_checkpoint(carom, warning.name)
    processes = ranks_of(launcher)
    for rank in ranks:
        os.kill(processes[rank], warning)
    (message,) = messages(carom.finish(launcher, 130))
    assert "interrupted at time" in message
    carom.run(0, warning.name, "resume", "run.ckpt", "--until", "3")
    assert carom.differing_files(unbroken, warning.name) == []


def test_a_full_disk_ends_all_ranks_with_one_message(carom):
    done = carom.run(3, "full", "run", carom.scenes / "chute.toml", "--trajectory", "/dev/full", status=3)
    (message,) = messages(done)
    assert "/dev/full" in message


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("run hopper --until 0 --final a.csv", "run hopper --until 0 --final b.csv"),
        ("sweep pi --vary big.mass=1,100", "sweep pi --vary big.mass=2,3"),
        ("scenes", "run hopper"),
    ],
)
def test_ranks_with_different_command_lines_are_refused(carom, first, second):
    done = carom.run(2, "apart", *first.split(), ":", "-np", 1, carom.program, *second.split(), status=2)
    (message,) = messages(done)
    assert "different command lines" in message
    assert not done.stdout
    assert not carom.files("apart")


def test_a_sweep_fails_if_a_rank_has_another_copy_of_the_scene(carom):
    for folder, mass in (("fresh", 1), ("stale", 2)):
        (carom.root / folder).mkdir()
        scene = f"dimensions = 1\nbody = [{{position = 0, width = 1, mass = {mass}}}]"
        (carom.root / folder / "s.toml").write_text(scene)
    sweep = ["sweep", "s.toml", "--vary", "run.duration=1,2"]
    done = carom.run(1, "fresh", *sweep, ":", "-np", 1, "-wdir", carom.root / "stale", carom.program, *sweep, status=3)
    (message,) = messages(done)
    assert "on rank 1" in message
    assert len(done.stdout.splitlines()) == 1


@pytest.mark.parametrize("variables", [{"PMI_SIZE": "4", "PMI_RANK": "1"}, {"MPI_LOCALNRANKS": "2"}])
def test_ranks_of_another_launcher_are_refused(carom, variables):
    done = carom.finish(carom.start(0, "foreign", "run", "--final", "end.csv", variables=variables), 2)
    (message,) = messages(done)
    assert "several ranks" in message
    assert not carom.files("foreign")


@pytest.mark.parametrize(("ranks", "variables"), [(0, {"PMI_SIZE": "1"}), (1, {"SLURM_STEP_NUM_TASKS": "4"})])
def test_a_launcher_may_start_one_rank(carom, ranks, variables):
    assert "The books balance" in carom.finish(carom.start(ranks, "single", "run", variables=variables), 0).stdout


def test_a_hard_checkpoint_divides_once_it_is_made_soft(carom):
    carom.run(0, "hard", "run", "--until", "1", "--checkpoint", "run.ckpt")
    (message,) = messages(carom.run(2, "hard", "resume", "run.ckpt", "--contacts", "soft", status=2))
    assert "Resume it without mpirun" in message
    carom.run(0, "hard", "resume", "run.ckpt", "--contacts", "soft", "--checkpoint", "soft.ckpt")
    assert "2 ranks" in carom.run(2, "hard", "resume", "soft.ckpt", "--until", "1.1").stdout


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["run", "colliding-blocks"], 2, "hard contacts cannot be divided"),
        (["run", "general-gravity", "--contacts", "soft"], 2, "attraction cannot be divided"),
        (["run", "hopper", "--set", "contact.fiction=1"], 2, "friction"),
        (["run", "hopper", "--final", "nowhere/end.csv"], 2, "nowhere"),
        (["run", "--nonsense"], 2, "--nonsense"),
        (["resume", "missing.ckpt"], 2, "missing.ckpt"),
        (["sweep", "--vary", "nobody.mass=1,2"], 2, "nobody"),
        (["run", "spring-force", "--set", "run.step=5000", "--until", "1e7"], 3, "blew up"),
    ],
)
def test_an_error_ends_all_ranks_with_one_message(carom, arguments, status, words):
    (message,) = messages(carom.run(3, "errors", *arguments, status=status))
    assert words in message
