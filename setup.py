"""Has CMake build the engine and the program for a wheel. CMAKE_ARGS adds options, such as -DCAROM_LAB=OFF."""

import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent


def version() -> str:
    return str(re.findall(r"project\(carom VERSION ([\d.]+)", (ROOT / "CMakeLists.txt").read_text())[0])


def cmake_options() -> list[str]:
    can_build_lab = shutil.which("emcmake") and shutil.which("npm")
    return [
        *(["-G", "Ninja"] if shutil.which("ninja") else []),
        "-DCMAKE_BUILD_TYPE=Release",
        "-DCAROM_PYTHON=ON",
        "-DCAROM_INSTALL=OFF",
        "-DCAROM_MPI=OFF",  # or the command would not start on a machine without it
        f"-DCAROM_LAB={'ON' if can_build_lab else 'OFF'}",
        f"-DPython_EXECUTABLE={sys.executable}",
        *shlex.split(os.environ.get("CMAKE_ARGS", "")),
    ]


class BuildWithCMake(build_ext):
    def build_extension(self, ext: Extension) -> None:
        if not shutil.which("cmake"):
            sys.exit("Carom is built with CMake, which is missing. docs/python.md lists what to install.")
        module = Path(self.get_ext_fullpath(ext.name))
        module.parent.mkdir(parents=True, exist_ok=True)
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
        # At the depth of build/, relative paths are the same as there, so a compiler cache serves both.
        with tempfile.TemporaryDirectory(prefix="build-", dir=ROOT) as folder:
            self.spawn(["cmake", "-S", str(ROOT), "-B", folder, *cmake_options()])
            self.spawn(["cmake", "--build", folder, "--target", "carom_python", "--parallel", jobs])
            for name in (module.name, "carom"):
                shutil.copy(Path(folder, "python", "carom", name), module.with_name(name))


setup(version=version(), ext_modules=[Extension("carom._core", sources=[])], cmdclass={"build_ext": BuildWithCMake})
