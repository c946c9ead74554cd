"""The command-line program that the package carries, and the lab that it exports."""

import html
import subprocess
import tempfile
from pathlib import Path

from carom.errors import InputError

PROGRAM = Path(__file__).with_name("carom")

NO_LAB = "this build has no lab, which needs emscripten and npm. Install those, and then install Carom again."


def lab_page(scene_text: bytes) -> str:
    """The lab with a scene in it, as one page that needs no server."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "scene.toml").write_bytes(scene_text)
        command = [str(PROGRAM), "lab", "scene.toml", "--export", "lab.html"]
        outcome = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
        if outcome.returncode != 0:
            raise InputError(NO_LAB if "no lab" in outcome.stderr else outcome.stderr.removeprefix("carom: ").strip())
        return Path(folder, "lab.html").read_text(encoding="utf-8")


def framed(page: str) -> str:
    """A whole page as an element of another, such as a notebook."""
    style = "width: 100%; height: 720px; border: 0; resize: vertical"
    return f'<iframe title="Carom lab" style="{style}" srcdoc="{html.escape(page)}"></iframe>'
