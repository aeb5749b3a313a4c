"""Reports the records, fields and blocks that a reader does not know.

Each reader names the metadata that it knows. Anything else counts as unread if it may hold a step,
so that a new kind of title or counter is ignored and a new kind of call is not.
"""

import re
from collections.abc import Collection
from functools import lru_cache

from sayso.agents.formats.builder import TranscriptBuilder
from sayso.agents.loose_json import Row

_STEP_WORDS = frozenset(
    """tool function call invocation action command cmd exec shell bash argument arg input param
    parameter result output response observation stdout stderr content text message part answer
    reply report assistant step event item""".split()
)
_LABEL_WORDS = frozenset("id uuid count token ms at".split())
"""A name that ends in one of these labels or counts a step, and holds none."""
_TAGS = ("type", "role", "kind", "subtype")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_DEPTH = 8
_PLAIN_BLOCKS = frozenset(
    """text input_text output_text refusal thinking redacted_thinking reasoning image image_url
    input_image document file input_file input_audio search_result""".split()
)


def note_record(builder: TranscriptBuilder, row: Row, kind: object) -> None:
    """Report a record of an unknown kind, if it may hold a step."""
    if _names_a_step(str(kind)) or _may_hold_step(row):
        what = f"records of type `{kind}`" if isinstance(kind, str) else "records without a type"
        builder.unread(what, kind)


def note_fields(builder: TranscriptBuilder, row: object, known: Collection[str]) -> None:
    """Report each field that is not `known` and may hold a step."""
    for name, value in row.items() if isinstance(row, dict) else ():
        if name not in known and _may_hold_step({name: value}):
            builder.unread(f"the field `{name}`", name)


def note_blocks(builder: TranscriptBuilder, content: object, *read: str) -> None:
    """Report blocks other than text, media and the types whose names end as in `read`."""
    for block in content if isinstance(content, list) else [content]:
        if not isinstance(block, dict):
            continue
        kind = block.get("type", "text" if "text" in block else next(iter(block), None))
        is_known = str(kind) in _PLAIN_BLOCKS or str(kind).endswith(read)
        if not is_known and (_names_a_step(str(kind)) or _may_hold_step(block)):
            builder.unread(f"blocks of type `{kind}`", kind)


def _may_hold_step(value: object, depth: int = 0) -> bool:
    if depth > _DEPTH:
        return True
    if isinstance(value, list):
        return any(_may_hold_step(each, depth + 1) for each in value)
    if not isinstance(value, dict):
        return False
    return any(
        _names_a_step(str(inner) if name in _TAGS else name) or _may_hold_step(inner, depth + 1)
        for name, inner in value.items()
        if inner and isinstance(inner, str | list | dict)
    )


@lru_cache(maxsize=1024)
def _names_a_step(name: str) -> bool:
    words = [word.lower() for word in _WORD.findall(name[:100])]
    singular = [word if word == "ms" else word.removesuffix("s") for word in words]
    return not _STEP_WORDS.isdisjoint(singular) and singular[-1] not in _LABEL_WORDS
