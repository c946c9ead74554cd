"""The engine's messages name the command line's options. Here they come to name Python's arguments."""

import re

# Patterns and their replacements, in the order in which they apply.
PHRASES = {
    r"^--every ": "every = ",
    r"^--watch ": "paths: ",
    r"Use --final FILE\.csv, or --checkpoint\.": "Write a .csv file, or use Simulation.save.",
    r"(?<= )--final(?= cannot| in )": "Simulation.write",
    r"(?<=file of )--final": "Simulation.write",
    r"^--(final|checkpoint) ": "file ",
    r"(?<= )--checkpoint(?= wrote)|(?<=Make it with )--checkpoint": "Simulation.save",
    r"(?<=add )--overwrite": "overwrite=True",
    r"`--until`": "`Simulation.advance`",
    r"`carom resume (.+?)`": r'carom.resume("\1")',
    r"`carom run (.+?)`": r'carom.Simulation("\1")',
    r"`carom run`|(?<=[Uu]se )carom run": "carom.Simulation",
    r"`carom scenes`": "carom.built_in_scenes()",
}


def for_python(text: str) -> str:
    for pattern, replacement in PHRASES.items():
        text = re.sub(pattern, replacement, text)
    return text
