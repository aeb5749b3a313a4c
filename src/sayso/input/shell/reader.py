"""The one shell reader: text as simple commands, with places. Nothing is expanded or run.

It also takes shell as people write it down, with prompts, placeholders and PowerShell's habits,
all of which a strict parser rejects.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

from msgspec import Struct

from sayso.input.lines import Line, text_of
from sayso.input.shell.heredocs import HereDocument, split_heredocs

_PROMPT = r"""[^\S\n]*+(?:\([\w./ -]{1,80}\)[^\S\n]*+)?
    (?: PS(?:\ [^>\n]{0,200})?> | [A-Za-z]:\\[^>\n]{0,200}> | >{1,3}(?=\s|[a-z])
      | (?:\[[^\]\n]{1,200}\]|[\w.-]{1,80}@[\w.-]{1,80}(?:[: ][^$#%\n]{0,200})?)\ ?[$#%]
      | (?:~[\w/.-]{0,200}\ ?)?[$%❯➜](?=\s) | [!%](?=[a-z{]) )?"""
_WORD_PART = r"""
    "(?:[^"\\\n]|\\.)*+" | "[^"\n]*+" | '[^'\n]*+'
    # Quotes that span lines. An apostrophe opens none.
    | (?: "(?:[^"\\]|\\[\s\S])*+" | (?:(?<!\w)|(?<=-\w))'[^']*+' )(?!\w)
    | \$\([^()]*+\) | `[^`\n]*+` | \\(?![^\S\n]*+(?:\n|\Z)). | [^\s;&|()<>\\]"""
# `numpy>=2` is a redirection to a shell, but whoever wrote it meant a version.
_WRITTEN_WORD_PART = r"""
    “[^“”\n]*+” | ‘[^‘’\n]*+’ | \$?\{\{[^}\n]{0,200}\}\} | \[[\w ,.-]{0,200}\]
    | [<>](?==|\d) | <[\w -]{1,80}> | """
_QUOTED = re.compile(r""""(?:[^"\\]|\\[\s\S])*+"|"[^"]*+"|'[^']*+'|“[^“”]*+”|‘[^‘’]*+’""")
_ESCAPED_OR_QUOTED = re.compile(rf"(\\.)|{_QUOTED.pattern}")
_ASSIGNMENT = re.compile(r"(?:\$env:)?([A-Za-z_]\w*)=(.*)", re.DOTALL)
_SUBSTITUTION = re.compile(r"\\.|'[^']*+'|\$\(([^()]*+)\)|`([^`]*+)`")
_INLINE_SCRIPT = re.compile(r"(?:\S*/)?(?:ba|z)?sh -[le]?c")

# Words that only lead up to a command, each with those of its options that take a value.
_WRAPPERS = {
    **dict.fromkeys("time exec nohup command call stdbuf RUN ENV run: -".split(), ""),
    **dict.fromkeys("if then elif else while until do ! {".split(), ""),
    **dict.fromkeys(("timeout", "gtimeout"), "-k -s --kill-after --signal"),
    "sudo": "-u -g --user",
    "env": "-u",
    "nice": "-n",
    "xargs": "-n -I -P -L -d",
}
_DURATION = re.compile(r"[\d$]")
_SETTERS = ("export", "set")


class Word(Struct, frozen=True):
    text: str
    """Without its quotes."""
    place: Line
    """Its first line."""


class Command(Struct):
    words: list[Word]
    """From the program on, past wrappers such as `sudo`. Empty if it only sets variables."""
    variables: dict[str, str]
    targets: tuple[str, ...] = ()
    """The files that its output is redirected to."""
    appends: bool = False
    heredoc: HereDocument | None = None
    operator: str = ";"
    """What follows it: `|`, `&&`, `||`, `&`, `;` or a parenthesis."""
    subshells: tuple[int, ...] = ()
    """Identifies each subshell around it, outermost first."""
    is_captured: bool = False
    """It stands in `$(...)` or between backticks."""


def commands(lines: Sequence[Line], *, literal: bool = False) -> list[Command]:
    """Read the commands in some lines, and those that `sh -c` is given.

    `literal` is for text that a real shell ran, which has no prompts or placeholders.
    """
    reader = _Reader(lines, literal)
    return list(reader.read(0, len(reader.text), ()))


def unwrapped(words: Sequence[Word]) -> Command:
    """Skip the assignments and wrappers before the program."""
    variables, at, wrapper = {}, 0, ""
    while at < len(words):
        text = words[at].text
        if assignment := _ASSIGNMENT.fullmatch(text):
            variables[assignment[1]] = assignment[2]
        elif wrapper in _SETTERS:
            pass
        elif (wrapper, text) == ("command", "-v"):  # This only looks the program up.
            return Command(list(words[at - 1 :]), variables)
        elif text in _WRAPPERS or text in _SETTERS:
            wrapper = text
        elif wrapper and text.startswith("-"):
            at += text in _WRAPPERS[wrapper].split()
        elif not (wrapper.endswith("timeout") and _DURATION.match(text)):
            break
        else:
            wrapper = ""
        at += 1
    return Command(list(words[at:]), variables)


class _Reader:
    def __init__(self, lines: Sequence[Line], literal: bool) -> None:
        has_heredocs = any("<<" in line.text for line in lines)
        self._lines, self._heredocs = split_heredocs(lines) if has_heredocs else (lines, {})
        self.text = text_of(self._lines)
        self._starts = list(accumulate((len(line.text) + 1 for line in self._lines), initial=0))
        self._token, self._prompt = _patterns(literal)

    def read(self, at: int, end: int, subshells: tuple[int, ...]) -> Iterator[Command]:
        tokens: list[re.Match[str]] = []
        at = self._after_prompt(at, end)
        while token := self._token.search(self.text, at, end):
            at, operator = token.end(), token["operator"]
            if not operator:
                tokens.append(token)
                continue
            yield from self._commands(tokens, operator, subshells)
            tokens = []
            if operator == "\n":
                at = self._after_prompt(at, end)
            elif operator in "()":
                subshells = (*subshells[-20:], at) if operator == "(" else subshells[:-1]
        yield from self._commands(tokens, ";", subshells)

    def _after_prompt(self, at: int, end: int) -> int:
        prompt = self._prompt.match(self.text, at, end)
        return prompt.end() if prompt else at

    def _commands(
        self, tokens: list[re.Match[str]], operator: str, subshells: tuple[int, ...]
    ) -> Iterator[Command]:
        """The command that these tokens make, after any that it captures."""
        if not (words := [token for token in tokens if token["word"]]):
            return
        for word in words if "$(" in self.text or "`" in self.text else ():
            for part in _SUBSTITUTION.finditer(self.text, *word.span()):
                span = part.span(part.lastindex) if part.lastindex else (0, 0)
                for inner in self.read(*span, (*subshells, part.start())):
                    inner.is_captured = True
                    yield inner
        command = unwrapped([self._word(*word.span()) for word in words])
        command.operator = operator.replace("\n", ";").replace("|&", "|")
        command.subshells = subshells
        command.targets = tuple(each["target"].strip("\"'") for each in tokens if each["target"])
        command.appends = any(each["target"] and ">>" in each[0] for each in tokens)
        for token in (each for each in tokens if each[0].startswith("<<")):
            command.heredoc = self._heredocs.get(self._row(token.start()))
        opening = " ".join(word.text for word in command.words[:2])
        if len(command.words) < 3 or not _INLINE_SCRIPT.fullmatch(opening):
            yield command
            return
        script = self._unquoted(*words[len(words) - len(command.words) + 2].span())
        found = list(self.read(*script, (*subshells, script[0])))
        for inner in found:
            inner.variables = command.variables | inner.variables
        for inner in found[-1:]:
            inner.operator, inner.targets = command.operator, inner.targets + command.targets
        yield from found

    def _word(self, start: int, end: int) -> Word:
        first, last = self._unquoted(start, end)
        text, row = self.text[first:last], self._row(first)
        place = self._lines[row].slice(first - self._starts[row], last - self._starts[row])
        if first > start:
            return Word(text.replace('\\"', '"'), place)
        return Word(_ESCAPED_OR_QUOTED.sub(_without_quotes, text), place)

    def _unquoted(self, start: int, end: int) -> tuple[int, int]:
        return (start + 1, end - 1) if _QUOTED.fullmatch(self.text, start, end) else (start, end)

    def _row(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1


def _without_quotes(found: re.Match[str]) -> str:
    return found[1] or found[0][1:-1]


@cache
def _patterns(literal: bool) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The patterns of a token and of a prompt."""

    def written(pattern: str) -> str:
        return "" if literal else pattern

    continuation = r"\\" + written(r"|(?<=\ )[`^]")
    placeholder = written(r"<[A-Za-z][\w .,/|-]{0,80}>\S*+ | ")
    before_redirection = written(r"(?!<[A-Za-z][\w .,/|-]{0,80}>|[<>]=)")
    token = rf"""\#.*
        | (?:{continuation})[^\S\n]*+(?:\n|\Z)(?:[^\S\n]*+\#.*\n)*+
        | (?P<operator>&&|\|[|&]?|[;\n()]|&(?!>))
        | {before_redirection}(?: [\d&]?>>?(?:&[\d-]|[^\S\n]*+(?P<target>(?:{_WORD_PART})*+))
                                | <{{1,3}}-?[^\S\n]*+(?:{_WORD_PART})*+ )
        | (?P<word>{placeholder}(?:{written(_WRITTEN_WORD_PART)}{_WORD_PART})++)"""
    return re.compile(token, re.VERBOSE), re.compile(written(_PROMPT), re.VERBOSE)
