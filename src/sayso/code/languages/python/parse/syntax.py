"""Parses Python of any version, whichever version runs sayso."""

import ast
import threading
import warnings

# Warning filters are global, and Python 3.11 keeps one recursion count for all parsing threads.
_PARSING = threading.Lock()


def parse(text: str) -> ast.Module:
    """Parse `text`, keeping its positions. Raise SyntaxError if no Python 3 accepts it.

    Syntax that is newer than the running Python appears as its nearest older form.
    """
    try:
        return parse_natively(text)
    except SyntaxError as error:
        from .backport import backport

        older = backport(text, parse_natively)
        if older is None:
            raise
        try:
            return parse_natively(older)
        except SyntaxError as later:
            # If the rewrite got further, the first error was only about newer syntax.
            raise (later if (later.lineno or 0) > (error.lineno or 0) else error) from None


def parse_natively(text: str) -> ast.Module:
    with _PARSING, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(text)
        except ValueError as error:  # A null byte or half of a surrogate pair.
            raise SyntaxError(str(error)) from error
