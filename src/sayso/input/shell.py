"""Shell text as commands: words with their places. Nothing is expanded or run."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from sayso.input.lines import Line

_PROMPT = re.compile(
    r"""\s*+(?:\([\w./ -]{1,80}\)\s*+)?
    (?: PS(?:\ [^>]{0,200})?> | [A-Za-z]:\\[^>]{0,200}> | >{1,3}(?=\s|[a-z])
      | (?:\[[^\]]{1,200}\]|[\w.-]{1,80}@[\w.-]{1,80}(?:[: ][^$#%]{0,200})?)\ ?[$#%]
      | (?:~[\w/.-]{0,200}\ ?)?[$%❯➜](?=\s) | [!%](?=[a-z{]) )?""",
    re.VERBOSE,
)
# `numpy>=2` is a redirection to a shell, but whoever wrote it meant a version.
_TOKEN = re.compile(
    r"""(?P<comment>\#.*)
    | (?P<break>&&|\|\|?|;|[()]|&(?!>))
    | (?P<placeholder><[A-Za-z][\w .,/|-]{0,80}>\S*+)
    | (?P<redirection>(?:[\d&]?>>?|<<?-?)(?![=>])(?:&\d|\s*+[^\s;&|]*+))
    | (?P<word>(?: "[^"]*+" | '[^']*+' | “[^“”]*+” | ‘[^‘’]*+’ | \$\([^()]*+\) | `[^`]*+`
                 | \$\{\{[^}]{0,200}\}\} | \{\{[^}]{0,200}\}\}
                 | \[[\w ,.-]{0,200}\] | [<>](?==|\d) | <[\w -]{1,80}> | [^\s;&|()<>] )++)""",
    re.VERBOSE,
)
_QUOTED = re.compile(r""""([^"]*+)"|'([^']*+)'|“([^“”]*+)”|‘([^‘’]*+)’""")
_ASSIGNMENT = re.compile(r"(?:\$env:)?([A-Za-z_]\w*)=(.*)")
_WRAPPERS = {"sudo", "env", "time", "exec", "nohup", "command", "call", "export", "set"}
_WRAPPERS |= {"if", "then", "else", "do", "!", "{", "RUN", "ENV", "run:", "-"}
_WRAPPER_VALUES = {"-u", "-g", "--user"}


class Word(Struct, frozen=True):
    text: str
    """Without its quotes."""
    place: Line


class Command(Struct, frozen=True):
    words: list[Word]
    """From the program's name on; empty when the command only sets variables."""
    variables: dict[str, str]


def commands(lines: Sequence[Line]) -> Iterator[Command]:
    words: list[Word] = []
    continued = False
    for line in lines:
        if continued and line.text.lstrip().startswith("#"):
            continue
        if not continued and (prompt := _PROMPT.match(line.text)):
            line = line.cut(prompt.end())
        text = line.text.rstrip()
        continued = text.endswith(("\\", " `", " ^"))
        for token in _TOKEN.finditer(text[:-1] if continued else text):
            if token.lastgroup in ("word", "placeholder"):
                words.append(_word(line.cut(*token.span())))
            elif token.lastgroup == "break" and words:
                yield _command(words)
                words = []
        if words and not continued:
            yield _command(words)
            words = []
    if words:
        yield _command(words)


def _word(place: Line) -> Word:
    if _QUOTED.fullmatch(place.text):
        place = place.cut(1, -1)
        return Word(place.text.replace('\\"', '"'), place)
    return Word(_QUOTED.sub(lambda quoted: quoted[0][1:-1], place.text), place)


def _command(words: list[Word]) -> Command:
    variables, at = {}, 0
    while at < len(words):
        text = words[at].text
        if assignment := _ASSIGNMENT.fullmatch(text):
            variables[assignment[1]] = assignment[2]
        elif text in _WRAPPER_VALUES:
            at += 1
        elif text not in _WRAPPERS and not (at and text.startswith("-")):
            break
        at += 1
    return Command(words[at:], variables)
