import os
import re
import shlex
from pathlib import Path
from subprocess import STDOUT

import pytest
from places import BUILD, REUSING_OBJECTS, ROOT, check_both_simulations, check_stands_alone, run, run_away


def options_by_command(program):
    commands = re.findall(r"^  (\w+)  ", run(program, "--help"), re.MULTILINE)
    assert {"run", "sweep"} < set(commands)
    return {name: re.findall(r"^  (--[\w-]+)", run(program, name, "--help"), re.MULTILINE) for name in commands}


def completions(prefix, line, folder="/"):
    """What a press of Tab offers at the end of the line."""
    script = f"""source "$0"; COMP_WORDS=({shlex.join(line.split(" "))}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        read -r _ _ function _ < <(complete -p carom)
        $function carom "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; printf '%s\\n' "${{COMPREPLY[@]}}" """
    offered = run("bash", "-c", script, prefix / "share/bash-completion/completions/carom", cwd=folder)
    return set(offered.splitlines()) - {""}


def test_the_installed_program_runs_both_simulations(prefix):
    check_stands_alone(prefix)
    check_both_simulations(prefix / "bin/carom")


def test_the_man_page_has_every_option_of_every_command(prefix):
    page = prefix / "share/man/man1/carom.1"
    assert run("groff", "-man", "-ww", "-z", page, stderr=STDOUT) == ""
    text = run("groff", "-man", "-Tascii", "-P-cbou", page)
    sections = dict(re.findall(r"^   carom (\w+)\n(.*?)(?=^ {0,3}\S)", text, re.MULTILINE | re.DOTALL))
    for command, options in options_by_command(prefix / "bin/carom").items():
        # A line of the closing remarks may begin with an option too.
        assert list(dict.fromkeys(re.findall(r"^ {7}(--[\w-]+)", sections[command], re.MULTILINE))) == options


def test_bash_completes_commands_options_scenes_and_files(prefix, tmp_path):
    for command, options in options_by_command(prefix / "bin/carom").items():
        assert command in completions(prefix, "carom ")
        assert completions(prefix, f"carom {command} --") == {"--help", *options}
    (tmp_path / "gaps and all.toml").touch()
    assert completions(prefix, "carom run ga", tmp_path) == {"galton-board", "gas", "gaps and all.toml"}
    assert completions(prefix, "carom run --final ga", tmp_path) == {"gaps and all.toml"}
    assert completions(prefix, "carom sweep --contacts ") == {"hard", "soft"}
    assert completions(prefix, "carom run --until ") == set()


@pytest.fixture(scope="module")
def deb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deb")
    run("cpack", "-B", folder, cwd=BUILD)
    [package] = folder.glob("carom_*.deb")
    run("dpkg-deb", "--extract", package, folder / "root")
    return package, folder / "root/usr"


def test_the_deb_runs_both_simulations_and_exports_the_lab(deb, tmp_path):
    _, usr = deb
    check_stands_alone(usr)
    check_both_simulations(usr / "bin/carom")
    run_away(usr / "bin/carom", "lab", "pi", "--export", "lab.html", cwd=tmp_path)
    run(BUILD / "carom", "lab", "pi", "--export", "tested.html", cwd=tmp_path)  # the one that Chromium has tried
    assert (tmp_path / "lab.html").read_bytes() == (tmp_path / "tested.html").read_bytes()
    assert "no lab" not in run_away(usr / "bin/carom", "--version", stderr=STDOUT)
    for name in "man/man1/carom.1.gz", "bash-completion/completions/carom", "doc/carom/copyright":
        assert (usr / "share" / name).is_file()


def test_the_deb_depends_on_the_owners_of_its_libraries(deb):
    package, usr = deb
    libraries = re.findall(r"NEEDED +(\S+)", run("objdump", "-p", usr / "bin/carom"))
    owners = {run("dpkg-query", "--search", f"*/{library}").split(":")[0] for library in libraries}
    depends = {entry.split()[0] for entry in run("dpkg-deb", "--field", package, "Depends").split(",")}
    assert "libstdc++6" in depends
    assert depends <= owners
    assert {name for name in owners - depends if not re.match("lib(32|x32)|libc6-", name)} == set()


def test_a_build_without_emscripten_or_mpi_works_and_says_so(tmp_path):
    folders = [folder for folder in (*os.get_exec_path(), "/usr/bin", "/bin") if os.path.isdir(folder)]
    tools = {path.name: path for folder in reversed(folders) for path in Path(folder).iterdir()}
    (tmp_path / "bin").mkdir()
    for name, path in tools.items():
        if not name.startswith(("em", "mpi")):
            (tmp_path / "bin" / name).symlink_to(path)
    lacking = [f"-DCMAKE_IGNORE_PATH={';'.join(folders)}", "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON", "-DCAROM_LAB=ON"]
    said = run("cmake", "-S", ROOT, "-B", tmp_path, *REUSING_OBJECTS, *lacking, env={"PATH": str(tmp_path / "bin")})
    assert "no lab" in said and "no MPI" in said

    run("cmake", "--build", tmp_path)
    check_both_simulations(tmp_path / "carom")
    version = run_away(tmp_path / "carom", "--version", stderr=STDOUT)
    assert "no lab" in version and "no MPI" in version
    assert "emscripten" in run_away(
        tmp_path / "carom", "lab", "--export", "lab.html", cwd=tmp_path, status=2, stderr=STDOUT
    )
