"""Passes data to a model as JSON, so that it cannot inject text, and parses JSON replies."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from sayso.llm.wire_formats.body import fix_surrogates, one_line

_DECODER = json.JSONDecoder(strict=False)
_OPENING = re.compile(r'\{\s*"')
_MAX_FAILURES = 100
"""Each try may read to the end of the reply, and a model can get stuck repeating itself."""


def as_json_input(**fields: object) -> str:
    present = {name: value for name, value in fields.items() if value}
    return json.dumps(present, ensure_ascii=False, indent=1)


def objects_with(field: str, reply: str, data: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Yield the JSON objects with this field, even amid prose or in a truncated list.

    An object that also appears in `data` is skipped, since the model only echoed its input.
    """
    inputs, read_to = [_without_whitespace(text) for text in data if field in text], 0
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
            written = _without_whitespace(reply[opening.start() : end])
            if not any(written in text for text in inputs):
                yield found


def printable_text(value: object) -> str:
    """Return a model's free text as one printable line."""
    return one_line(fix_surrogates(value)) if isinstance(value, str) else ""


def _without_whitespace(text: str) -> str:
    return "".join(text.split())
