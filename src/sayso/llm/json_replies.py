"""Gives a model data as JSON, which no text can break out of, and reads JSON from its reply."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from sayso.llm.wire_formats.body import mended, one_line

_DECODER = json.JSONDecoder(strict=False)
_OPENING = re.compile(r'\{\s*"')
_MAX_FAILURES = 100
"""Each try may read to the end of the reply, and a model can get stuck repeating itself."""


def as_data(**fields: object) -> str:
    present = {name: value for name, value in fields.items() if value}
    return json.dumps(present, ensure_ascii=False, indent=1)


def objects_with(field: str, reply: str, data: Sequence[str]) -> Iterator[dict[str, Any]]:
    """The objects that have this field, amid prose or fences, and in a list that was cut short.

    One that stands in the `data` is left out: the model only repeated what was planted there.
    """
    planted, read_to = [_squeezed(text) for text in data if field in text], 0
    failures = 0
    for opening in _OPENING.finditer(reply):
        if failures == _MAX_FAILURES:
            return
        if opening.start() < read_to:
            continue
        try:
            found, end = _DECODER.raw_decode(reply, opening.start())
        except (ValueError, RecursionError):
            failures += 1
            continue
        if field in found:
            read_to = end
            if not any(_squeezed(reply[opening.start() : end]) in text for text in planted):
                yield found


def words_of(value: object) -> str:
    """A model's free text, made fit for a report."""
    return one_line(mended(value)) if isinstance(value, str) else ""


def _squeezed(text: str) -> str:
    return "".join(text.split())
