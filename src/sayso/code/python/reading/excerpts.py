"""An answer that edits the asker's file leaves out that file's imports, so they are assumed."""

import re
from collections.abc import Sequence

from sayso.code.lines import Line, text_of
from sayso.code.markdown import Block
from sayso.code.python.customs import customary_import
from sayso.code.python.scanning import masked

_EDITS = re.compile(
    r"(?i)\b(?:chang|replac|swap|rewrit|updat|modif|edit|add|insert|put)\w*+\b.{0,80}?"
    r"\b(?:lines?|your|existing|call|that|it)\b|\b(?:in|inside|to) your\b|\binstead\W*$"
)
_QUALIFIER = re.compile(r"(?<![\w.])([A-Za-z]\w*+)\.[A-Za-z]")


def assumed_imports(blocks: Sequence[Block], program: Sequence[Line]) -> list[Line]:
    """For the customary names of modules, such as `pd`. Each stands at the name's first use."""
    if not any(_EDITS.search(block.lead[-300:]) for block in blocks):
        return []
    code = masked(text_of(program))
    if re.search(r"\bimport\b", code):
        return []  # It sets out to show its imports, so one that is left out is a fault.
    assumed: dict[str, Line] = {}
    for line, row in zip(program, code.split("\n"), strict=True):
        for name in _QUALIFIER.findall(row):
            statement = customary_import(name) or ""
            if statement.startswith("import ") and name not in assumed:
                assumed[name] = line.saying(statement)
    # A name that also stands alone may be the asker's variable.
    alone = set(re.findall(r"(?<![\w.])(\w++)(?!\.)", code))
    return [line for name, line in assumed.items() if name not in alone]
