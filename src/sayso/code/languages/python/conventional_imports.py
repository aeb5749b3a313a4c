"""Maps a name to its conventional import, such as `np` to `import numpy as np`."""

import tomllib
from functools import cache
from pathlib import Path


def conventional_import(name: str) -> str | None:
    return _table().get(name)


@cache
def _table() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
