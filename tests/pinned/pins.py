"""Reads and writes pins.txt."""

import threading
from pathlib import Path
from typing import NamedTuple

FILE = Path(__file__).with_name("pins.txt")
HEADER = """\
# Registry, name, highest version, last upload, and npm's `latest` where that is a lower version.
# A name alone was absent when it was pinned. __init__.py says how to add pins.
"""


class Pin(NamedTuple):
    registry: str
    name: str
    version: str = ""
    uploaded: str = ""
    """In UTC, or `-` if unknown. It hides what comes later for an older series."""
    latest: str = ""

    def __str__(self):
        return " ".join(self).strip()


class Pins:
    def __init__(self, file=FILE):
        self._file = file
        self._lock = threading.Lock()
        self._pins = self._read()

    def __str__(self):
        return "".join(f"{pin}\n" for pin in sorted(self._pins.values()))

    def get(self, registry, name):
        return self._pins.get((registry, name))

    def add(self, pin):
        with self._lock:
            self._pins = self._read() | {pin[:2]: pin}
            self._file.write_text(HEADER + str(self), "utf-8")

    def _read(self):
        lines = self._file.read_text("utf-8").splitlines()
        pins = (Pin(*line.split()) for line in lines if line.strip() and not line.startswith("#"))
        return {pin[:2]: pin for pin in pins}
