"""Hides credentials in whatever sayso shows or stores. Masked text keeps its length."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import asdict, replace

from sayso.core.secrets import credentials_in

T = TypeVar("T")

_SHOWN = 3
"""The first characters stay, so that the owner can tell which credential it is."""
_PIECE = 8
"""Quoted text is often cut short, so any piece of a credential this long is masked too."""
_SHORTEST = 6
_WORD = r"""[^\s"'`]{%d,}"""
_A_WORD = "[A-Z]?[a-z_-]+"
_OWN_WORDS = frozenset({"rule", "created_at"})
_NEVER_MASKED = _OWN_WORDS | {"id", "case_id", "file"}


class Mask:
    """Collects the credentials of some texts, and hides them wherever they are quoted."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._whole: dict[str, list[tuple[str, str, str]]] = {}
        """By their first characters."""
        self._pieces: dict[str, int] = {}
        """Each with the number of its first characters that may be shown."""
        for text in texts:
            self.learn(text)

    def __bool__(self) -> bool:
        return bool(self._whole)

    def learn(self, text: str) -> None:
        """Remember the credentials in a text."""
        for credential in dict.fromkeys(credentials_in(text)):
            before, value, _ = credential
            if credential not in (alike := self._whole.setdefault(value[:_SHORTEST], [])):
                alike.append(credential)
            if not before:
                # A value that is partly words would have those masked wherever they stand.
                starts = range(len(value) - _PIECE + 1)
                pieces = {value[at : at + _PIECE]: max(0, _SHOWN - at) for at in starts}
                self._pieces |= {k: v for k, v in pieces.items() if not re.fullmatch(_A_WORD, k)}

    def learn_lines(self, lines: Iterable[str]) -> Iterator[str]:
        """Yield the lines of a text that is too large to keep, and learn their credentials."""
        pending, size = [], 0
        for line in lines:
            pending.append(line)
            if (size := size + len(line)) > 1_000_000:
                self.learn("".join(pending))
                pending, size = [], 0
            yield line
        self.learn("".join(pending))

    def apply(self, value: T) -> T:
        """Return a masked copy of a string, or of structs and containers that hold strings."""
        return cast(T, self._apply(value, {}, _NEVER_MASKED)) if self else value

    def apply_including_ids(self, value: T, own_ids: Iterable[str]) -> T:
        """Like `apply`, but mask the user's ids and file names too."""
        exempt = {each: each for each in own_ids}
        return cast(T, self._apply(value, exempt, _OWN_WORDS)) if self else value

    def _apply(self, value: Any, done: dict[str, str], exempt: frozenset[str]) -> Any:
        def over(part: Any) -> Any:
            return self._apply(part, done, exempt)

        if isinstance(value, str):
            return done[value] if value in done else done.setdefault(value, self._text(value))
        if isinstance(value, Struct):
            fields = (each for each in asdict(value).items() if each[0] not in exempt)
            return replace(value, **{name: over(each) for name, each in fields})
        if isinstance(value, dict):
            return {over(key): over(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(over, value))
        return value

    def _text(self, text: str) -> str:
        hidden: set[int] = set()
        for word in re.finditer(_WORD % _SHORTEST, text):
            for at in range(word.start(), word.end() - _SHORTEST + 1):
                if (shown := self._pieces.get(text[at : at + _PIECE])) is not None:
                    hidden.update(range(at + shown, at + _PIECE))
                for before, value, after in self._whole.get(text[at : at + _SHORTEST], ()):
                    if text.startswith(before + value + after, at - len(before)):
                        hidden.update(range(at + _SHOWN, at + len(value)))
        if not hidden:
            return text
        characters = list(text)
        for at in hidden:
            characters[at] = "*"
        return "".join(characters)


def texts_in(value: Any) -> Iterator[str]:
    """Every string in a value, however it is nested in structs and containers."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Struct | dict):
        for each in (asdict(value) if isinstance(value, Struct) else value).values():
            yield from texts_in(each)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from texts_in(each)


def masked(value: T) -> T:
    """The value without the credentials that its own text shows."""
    return Mask(texts_in(value)).apply(value)
