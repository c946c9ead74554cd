"""Threads, processes, Ctrl-C and progress."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import carom

FOR_EVER = 1e9


class StopsOnceDrawn:
    """Standard error, on which the user presses Ctrl-C at the first sign of progress."""

    text = ""

    def write(self, text):
        first = not self.text
        self.text += text
        if first:
            signal.raise_signal(signal.SIGINT)

    def flush(self):
        pass

    def isatty(self):
        return True


@pytest.mark.parametrize("go", [carom.Simulation.advance, lambda sim, end: sim.record("time", duration=end)])
def test_a_long_run_shows_progress_stops_on_ctrl_c_and_can_go_on(go, monkeypatch):
    terminal = StopsOnceDrawn()
    monkeypatch.setattr("sys.stderr", terminal)
    sim = carom.Simulation("gas")
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts out ignoring it
    with pytest.raises(KeyboardInterrupt):
        go(sim, FOR_EVER)
    signal.signal(signal.SIGINT, handler)
    assert terminal.text.startswith("\r[----") and terminal.text.endswith("\r")

    sim.progress = False
    sim.advance(1)
    whole = carom.Simulation("gas", progress=False)
    whole.advance_to(sim.time)
    assert sim.positions.tobytes() == whole.positions.tobytes()


def test_other_threads_run_meanwhile_and_python_can_exit_under_one(script):
    # With so long an interval, the main thread gets the GIL only if the run gives it up.
    code = """if True:
        import sys, threading, time, carom
        sim = carom.Simulation("gas")
        sys.setswitchinterval(1000)
        threading.Thread(target=sim.advance, args=[1e9], daemon=True).start()
        time.sleep(0.05)
        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.3)
        exits_slowly = Slow()
        print("ran")
    """
    assert script(code) == "ran\n"


def test_threads_that_share_a_simulation_take_turns():
    sim, alone = carom.Simulation("gas"), carom.Simulation("gas")
    together = threading.Barrier(4)

    def work(_):
        together.wait()
        for _ in range(8):
            sim.advance(0.125)
            assert len(sim.copy().positions) == sim.summary.bodies
            assert len(sim.events["time"]) > 0

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    alone.advance(4)
    assert sim.positions.tobytes() == alone.positions.tobytes()


def test_a_forked_process_can_use_threads_after_its_parent_has(script):
    code = """if True:
        import multiprocessing, carom
        def advanced(sim):
            sim.advance(0.01)
            return sim
        scene = carom.Scene(dimensions=2, run={"contacts": "soft"}, world={"min": [0, 0], "max": [90, 90]})
        scene.add_fill(count=2500, diameter=1, temperature=1)
        sim = advanced(carom.Simulation(scene, threads=2))
        with multiprocessing.get_context("fork").Pool(1) as pool:
            theirs = pool.apply_async(advanced, [sim]).get(60)
        print(theirs.summary.threads, theirs.positions.tobytes() == advanced(sim).positions.tobytes())
    """
    assert script(code) == "2 True\n"


def test_ctrl_c_stops_the_placing_of_bodies(script):
    # The fill is too dense, so placing that went on to its end would raise InputError.
    code = """
import carom, signal
scene = carom.Scene(3, world={"min": [0, 0, 0], "max": [2.1, 300, 300]})
scene.add_fill(count=220_000, diameter=1)
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.2)
try:
    carom.Simulation(scene)
except KeyboardInterrupt as stop:
    print("stopped", stop.__context__)
"""
    assert script(code) == "stopped None\n"
