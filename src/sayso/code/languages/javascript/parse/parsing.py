"""Parses JavaScript and TypeScript with tree-sitter, within a time limit."""

import time
from functools import cache

from tree_sitter import Language, Node, Parser

from sayso.code.tools.parse_timeout import SECONDS
from sayso.core.errors import UnavailableError

UNTIMED_BYTES = 1024
"""Work on a source of up to this size is always quick, so it has no time limit."""
_CHUNK = 1024
"""The bytes that the parser reads between two looks at the clock."""
_MAX_OPEN_COMMENTS = 20


def parse(data: bytes, suffix: str) -> Node:
    """Return the root of the syntax tree. Raises UnavailableError if the time runs out."""
    grammar = "tsx" if suffix == "tsx" else "typescript" if "ts" in suffix else "javascript"
    parser, data = Parser(_language(grammar)), _with_comments_closed(data)
    if len(data) <= UNTIMED_BYTES:
        return parser.parse(data).root_node
    deadline = time.monotonic() + SECONDS.get()

    def read(offset: int, _: object) -> bytes:
        return data[offset : offset + _CHUNK] if time.monotonic() < deadline else b""

    tree = parser.parse(read)
    if time.monotonic() >= deadline:
        raise UnavailableError(f"the JavaScript parser did not finish in {SECONDS.get():g} s")
    # That tree would call `read` for the text of every node. This one reuses its nodes.
    return parser.parse(data, tree).root_node


def _with_comments_closed(data: bytes) -> bytes:
    """Close an open comment: at each `/*` that never ends, the parser searches the rest again.

    What is added is a whole comment if none is open.
    """
    is_open = data.count(b"/*", max(0, data.rfind(b"*/"))) > _MAX_OPEN_COMMENTS
    return data + b"\n/**/" if is_open else data


@cache
def _language(grammar: str) -> Language:
    if grammar == "javascript":
        import tree_sitter_javascript

        return Language(tree_sitter_javascript.language())
    import tree_sitter_typescript as grammars

    return Language(grammars.language_tsx() if grammar == "tsx" else grammars.language_typescript())
