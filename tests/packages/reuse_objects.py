"""A compiler launcher that spares the tests from compiling Carom again.

`reuse_objects.py BUILD COMMAND...` copies the object from BUILD if that was compiled from the same file with the same
flags, warnings aside. Otherwise it runs the command.
"""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path


def value_of(option, command):
    return command[command.index(option) + 1]


def essence(command):
    """The words that decide what code comes out. Each build has its own copy of the same generated files."""
    files = {value_of(option, command) for option in ("-c", "-o", "-MF", "-MT") if option in command}
    return [word for word in command[1:] if not (word in files or word[:2] in ("-W", "-M") or is_generated(word))]


def is_generated(word):
    return word.startswith("-I") and word.endswith("/generated")


def content_of(source):
    """A folder that is compiled as one unit has a file of includes in each build, which depends on its options."""
    return Path(source).read_text() if "/CMakeFiles/" in source else source


def main(build, *command):
    with open(f"{build}/compile_commands.json") as file:
        entries = [entry for entry in json.load(file) if content_of(entry["file"]) == content_of(command[-1])]
    for entry in entries:
        earlier = shlex.split(entry["command"])
        if essence(earlier) == essence(command):
            shutil.copyfile(os.path.join(entry["directory"], value_of("-o", earlier)), value_of("-o", command))
            with open(value_of("-MF", command), "w") as dependencies:
                print(f"{value_of('-o', command)}:", file=dependencies)
            return
    os.execvp(command[0], command)


if __name__ == "__main__":
    main(*sys.argv[1:])
