import cmath
import json
import re
import shlex

import pytest
from places import REUSING_OBJECTS, ROOT, example, run, run_away

# The program's own dependencies, and the tests'.
WITHOUT_EXTRAS = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("CLI11", "PkgConfig", "GTest")]

# Galperin: a block 100^3 times as heavy makes as many collisions as the first four digits of pi.
ANSWER = "3141 collisions\n"


def write_project(folder, get_carom=None):
    script = example("docs/library.md", "cmake")
    (folder / "CMakeLists.txt").write_text(re.sub("find_package.*", get_carom, script) if get_carom else script)
    (folder / "main.cpp").write_text(example("README.md", "cpp"))


def flags_of(folder, source):
    entries = json.loads((folder / "build/compile_commands.json").read_text())
    [command] = [entry["command"] for entry in entries if entry["file"].endswith(source)]
    return [word for word in shlex.split(command) if word.startswith("-") and word not in ("-o", "-c")]


def test_the_readme_example_builds_against_an_installed_copy(prefix, tmp_path):
    assert len(example("README.md", "cpp").splitlines()) <= 10
    write_project(tmp_path)
    header_only = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("FastFloat", "nlohmann_json")]
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *WITHOUT_EXTRAS, *header_only]
    run_away("cmake", "-B", "build", *options, cwd=tmp_path)
    run_away("cmake", "--build", "build", cwd=tmp_path)
    assert run_away(tmp_path / "build/example") == ANSWER
    assert flags_of(tmp_path, "main.cpp") == ["-isystem", "-std=gnu++20"]


def test_the_example_of_a_shape_turns_it_as_its_inertia_says(prefix, tmp_path):
    write_project(tmp_path)
    (tmp_path / "main.cpp").write_text(example("docs/library.md", "cpp"))
    run_away("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run_away("cmake", "--build", "build", cwd=tmp_path)
    corners = [complex(*map(float, line.split())) for line in run_away(tmp_path / "build/example").splitlines()]
    # As two rectangles, the L has its centre at (1.1, 1.1) and an inertia of 217/30.
    turn = cmath.exp(1j * 2**2 / 2 / (217 / 30))
    expected = [(corner - 1.1 - 1.1j) * turn for corner in (0, 3, 3 + 1j, 1 + 1j, 1 + 3j, 3j)]
    assert corners == pytest.approx(expected, abs=1e-5)


def test_the_headers_include_only_each_other_and_the_standard_library(prefix):
    headers = list((prefix / "include/carom").iterdir())
    included = {name for header in headers for name in re.findall('#include [<"](.*)[>"]', header.read_text())}
    assert {name for name in included if not re.fullmatch("[a-z_]+", name)} == {
        f"carom/{header.name}" for header in headers if header.name != "carom.hpp"
    }


def test_the_readme_example_builds_with_add_subdirectory(tmp_path):
    write_project(tmp_path, f'add_subdirectory("{ROOT}" carom)')
    run("cmake", "-B", "build", *REUSING_OBJECTS, *WITHOUT_EXTRAS, cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    assert run(tmp_path / "build/example") == ANSWER
    run("cmake", "--install", "build", "--prefix", "installed", cwd=tmp_path)
    assert not (tmp_path / "installed").exists()


def test_a_parent_project_and_carom_keep_their_own_flags(tmp_path):
    write_project(tmp_path, f'add_subdirectory("{ROOT}" carom)')
    options = ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_CXX_FLAGS=-ffast-math", *WITHOUT_EXTRAS]
    run("cmake", "-B", "build", *options, cwd=tmp_path)
    assert flags_of(tmp_path, "main.cpp") == [f"-I{ROOT}/include", "-ffast-math", "-std=gnu++20"]
    own = flags_of(tmp_path, "contact_kernels.cpp")
    assert own.index("-fno-fast-math") > own.index("-ffast-math")
