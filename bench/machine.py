"""The machine on which the suite runs."""

import os
import platform
import re
import time
from pathlib import Path

import numpy as np

from bench.programs import Bench


def cores() -> int:
    return len(os.sched_getaffinity(0))


def description(bench: Bench) -> str:
    listing = Path("/proc/cpuinfo").read_text()
    cpu = dict(re.findall(r"^(.+?)\s*: (.*)$", listing, re.MULTILINE))
    name = cpu.get("model name", platform.machine())
    if "cpu family" in cpu:  # a virtual machine's name often leaves out the generation
        name += f" (family {cpu['cpu family']}, model {cpu['model']})"
    kind = "virtual cores" if "hypervisor" in cpu.get("flags", "") else "cores"
    return f"{name} with {cores()} {kind}, where Carom uses {bench.instruction_set()} by default"


def memory_bandwidth() -> float:
    """Bytes a second for one core. Adding in place reads two arrays and writes one, with no hidden read to allocate."""
    total, term = np.ones(2**26), np.ones(2**26)
    seconds = []
    for _ in range(5):
        start = time.perf_counter()
        total += term
        seconds.append(time.perf_counter() - start)
    return 3 * total.nbytes / min(seconds)
