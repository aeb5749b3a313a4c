"""Reads a table row whose cells are set apart by spaces alone."""

import re

LONGEST_NAME = 6

_VALUE = re.compile(r"[-+−(]?[$€£¥]?\d[\d.,]*(?:%|[kKmM]|bn)?\)?|[-–—]|n/a")
_LONGEST_LINE = 200


def spaced_cells(line: str) -> list[str]:
    """The name and figures of a line such as "North pier 1,200 4.5%"; nothing for other lines."""
    words = line.split() if len(line) <= _LONGEST_LINE and not line.endswith((".", ",")) else []
    cut = len(words)
    while cut > 1 and _VALUE.fullmatch(words[cut - 1]):
        cut -= 1
    if cut == len(words) or cut > LONGEST_NAME:
        return []
    return [" ".join(words[:cut]).strip("-*•: "), *words[cut:]]
