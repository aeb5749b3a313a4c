"""The names and options of an install command."""

import re
from collections.abc import Collection, Sequence

from sayso.code.dependencies.placeholders import ends_command
from sayso.input.shell.reader import Command, Word

_VARIABLE = re.compile(r"[$%{`]|^@\w")


def arguments_of(command: Command, program: str, *actions: str) -> Sequence[Word] | None:
    """What follows `program action`, if that is the command."""
    words = [word for word in command.words if not word.text.startswith("+")]  # `cargo +nightly`
    if len(words) < 2 or re.split(r"[/\\]", words[0].text)[-1].removesuffix(".exe") != program:
        return None
    return words[2:] if words[1].text in actions else None


def split(arguments: Sequence[Word], valued: Collection[str]) -> tuple[list[Word], dict[str, str]]:
    """The plain arguments, and the options. Those in `valued` take the next word."""
    plain, options = [], {}
    words = iter(arguments)
    for word in words:
        if word.text == "--" or ends_command(word.text):
            break
        if word.text.startswith("-"):
            option, equals, value = word.text.partition("=")
            if option in valued and not equals:
                value = next(words, Word("", word.place)).text
            options[option] = value
        else:
            plain.append(word)
    return plain, options


def literal(version: str) -> str:
    """Empty for a version that is made from a variable, which could be any."""
    return "" if _VARIABLE.search(version) else version
