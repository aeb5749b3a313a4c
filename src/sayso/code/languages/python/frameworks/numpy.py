"""How NumPy describes its removed names, and where it keeps the docstrings of compiled code."""

import re


def expired_note(source: str, name: str) -> str:
    """Return a name's entry in a table such as `__expired_attributes__`, or nothing."""
    row = re.search(rf"""(?m)^ +["']{name}["']: *\(?((?:\s*(?:"[^"\n]*"|'[^'\n]*'))+)""", source)
    parts = re.findall(r""""([^"]*)"|'([^']*)'""", row[1]) if row else []
    return "".join(left or right for left, right in parts)


def was_builtin_alias(source: str, name: str) -> bool:
    """Whether the module says that a name, such as `float`, only stood for the built-in."""
    return "alias for the builtin" in source and f'"{name}"' in source


def added_docstring(source: str, path: tuple[str, ...]) -> str | None:
    """Return the text that `add_newdoc` attaches to a name. PyTorch's `add_docstr` is alike."""
    owner = rf"""{path[-2]}["']?(?:,\s*\(?\s*["']|\.)""" if path[1:] else r"""["'.]"""
    call = rf"""add_\w*doc\w*\(\s*[\w.,'"\s]{{0,80}}?{owner}{path[-1]}["']?,\s*r?"""
    return found[1] if (found := re.search(f'(?s){call}"""(.*?)"""', source)) else None
