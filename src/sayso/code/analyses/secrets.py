"""Finds credentials that are written into code."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sayso.code.analyses.source import ProgramText, located_matches
from sayso.code.facts.quality import Secret
from sayso.core.secrets import FORMATS, IN_ADDRESS, SECRET_NAME, SIGNING_KEY

_IN_USE = {"Bearer ": r"""Bearer ([\w.~+/=-]{16,})["'`]""", "jwt.": SIGNING_KEY}
_ASSIGNED = r"""[=:,(|][ \t]*+b?(["'`])(?P<value>[^\s"'`\\]{6,200}+)\1(?![ \t]*+[.+%:])"""
_ASSIGNEE = r"""([\w-]+)["']?\]?[ \t]*(?:: *\w+ *)?(?:(?<![=!<>])=|:|\|\|)$"""
_WORDS = "pass|pwd|secret|token|key"
_LONGEST_LINE = 2000
_PLACEHOLDER = (
    r"(?i)your|example|sample|dummy|fake|mock|test|demo|change|replace|insert|placeholder|here"
    r"|token[._-]|todo|redacted|x{4}|\*{3}|\.\.\.|…|[<>{}\[\]]|^\$|%[s(]|://"
)


def secrets_in(source: ProgramText, text: str) -> Iterator[Secret]:
    """Yield the first secret of each line that has any."""
    first: dict[tuple[int | None, int], Secret] = {}
    for secret in (*_by_format(source, text), *_by_name(source)):
        first.setdefault((secret.location.cell, secret.location.line), secret)
    yield from first.values()


def _by_format(source: ProgramText, text: str) -> Iterator[Secret]:
    for what, (start, rest) in FORMATS.items():
        pattern = f"{re.escape(start)}(?<![A-Za-z0-9]{re.escape(start)}){rest}"
        for found, place in located_matches(pattern, source, text) if start in text else ():
            if not _is_invented(found[0][len(start) :]):
                yield Secret(what, place, by_format=True)
    for mention, pattern in _IN_USE.items():
        for found, place in located_matches(pattern, source, text, 1) if mention in text else ():
            if _is_credential(found[1]):
                yield Secret("a token or signing key", place, by_format=False)
    for found, place in located_matches(IN_ADDRESS, source, text, 1) if "@" in text else ():
        if _is_credential(found[1]) and not re.search("example|^host", found[2]):
            yield Secret("a password in an address", place, by_format=False)


def _by_name(source: ProgramText) -> Iterator[Secret]:
    for number, line in enumerate(source.lines, 1):
        is_candidate = len(line) < _LONGEST_LINE and re.search(_WORDS, line.lower())
        for found in re.finditer(_ASSIGNED, line) if is_candidate else ():
            name = re.search(_ASSIGNEE, line[max(0, found.start() - 60) : found.start() + 1])
            if not name or not re.search(SECRET_NAME, name[1]):
                continue
            if _is_credential(found["value"]) or _is_weak_password(name, found["value"]):
                place = source.span(number, found.start("value"), number, found.end("value"))
                yield Secret(f"the value of `{name[1]}`", place, by_format=False)


def _is_credential(value: str) -> bool:
    """Whether it mixes letters and digits, and is no placeholder or path."""
    is_mixed = re.search(r"\d", value) and re.search(r"[A-Za-z]", value)
    return bool(is_mixed) and not re.search(_PLACEHOLDER, value) and value[0] not in "/.~"


def _is_weak_password(assignee: re.Match[str], value: str) -> bool:
    """Whether a plain word is assigned as a password. In a table it would be a label."""
    name = re.sub(r"[\W_]", "", assignee[1]).lower()
    is_assigned = assignee[0].endswith("=") and name.endswith(("password", "secret", "secretkey"))
    is_word = re.fullmatch("[a-z]{8,}", value) and not re.search(_PLACEHOLDER, value)
    return bool(is_assigned and is_word) and value not in name


def _is_invented(token: str) -> bool:
    """Whether it is filled with the alphabet, one letter or a word, as in documentation."""
    steps = sum(0 <= ord(later) - ord(earlier) <= 1 for earlier, later in pairwise(token))
    return steps > len(token) / 2 or bool(re.search("(?i)example|your|xxxx", token))
