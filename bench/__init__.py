"""Measures Carom's speed and memory, alone and against other programs. See docs/performance.md."""

from pathlib import Path

HERE = Path(__file__).resolve().parent
