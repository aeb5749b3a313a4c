"""The requirements in install commands."""

import re
from collections.abc import Iterable, Iterator, Sequence

from sayso.code.dependencies.placeholders import ends_command, is_placeholder, without_vague_version
from sayso.code.unknowns import NO_REGISTRY
from sayso.input.lines import Line
from sayso.input.shell.reader import Command, Word
from sayso.input.shell.scripts import commands_in_prose, opening_in_prose
from ..manifests.indexes import INDEX_OPTIONS, stricter, unless_public
from ..manifests.installers import Installer, find_installer, program_name
from ..manifests.requirement import Provenance, Requirement, Role
from ..manifests.specifiers import NAME, from_poetry, parse_requirement
from .model import Extract

_MENTION = re.compile(r"pip|\buvx?\b|poetry|pdm|conda|mamba|_INDEX|_FIND_LINKS")
_OPENING = opening_in_prose(
    r"(?:py(?:thon)?[\d.]{0,5} -m )?"
    r"(?:(?:uv )?pip[x3]? install|(?:uv|poetry|pdm) add|pipenv install|conda install)"
)
_VARIABLES = {
    "PIP_INDEX_URL": "--index-url",
    "PIP_EXTRA_INDEX_URL": "--extra-index-url",
    "PIP_FIND_LINKS": "--find-links",
    "UV_INDEX_URL": "--index-url",
    "UV_DEFAULT_INDEX": "--index-url",
    "UV_EXTRA_INDEX_URL": "--extra-index-url",
    "UV_INDEX": "--index",
}
_INDEX_SETTING = re.compile(r"""\s*+((?:extra-)?index-url) ?= ?["']?([^\s"']++)""")
_CONDA = ("conda", "mamba", "micromamba")
_OPERATOR = re.compile(r"[=<>!~]=|[<>]\d|@$")


def read_installs_in_prose(line: Line, extract: Extract) -> None:
    if mentions_an_installer(line.text):
        read_installs(commands_in_prose(line, _OPENING), extract)


def mentions_an_installer(text: str) -> bool:
    """A quick test, which spares most texts from being read as shell."""
    return bool(_MENTION.search(text))


def read_installs(commands: Iterable[Command], extract: Extract) -> None:
    """Add to the extract what the commands install."""
    for command in commands:
        index = extract.index
        for name, address in command.variables.items():
            if name in _VARIABLES:
                index = stricter(index, unless_public(address, INDEX_OPTIONS[_VARIABLES[name]]))
        for line in command.heredoc.lines if command.heredoc else ():  # It may be a pip.conf.
            if option := _INDEX_SETTING.match(line.text):
                written = unless_public(option[2], INDEX_OPTIONS[f"--{option[1]}"])
                extract.index = stricter(extract.index, written)
        texts = [word.text for word in command.words]
        if not texts:
            extract.index = index
        elif texts[1:4] == ["config", "set", "global.index-url"]:
            extract.index = unless_public(texts[-1], "private index")
        elif found := find_installer(command.words):
            extract.requirements += _requirements(*found, index, extract.file)
            programs = _split(*found)[0][:1] if found[0].runs else []
            extract.launched += [word.place.locate(extract.file) for word in programs]
        elif program_name(command.words[0]) in _CONDA and texts[1:2] == ["install"]:
            reason = "conda's channels have names of their own"
            place = command.words[0].place.locate(extract.file)
            entry = NO_REGISTRY.entry("packages installed with conda", place, reason=reason)
            extract.unchecked.append(entry)


def _requirements(
    installer: Installer, arguments: Sequence[Word], index: Provenance, file: str | None
) -> Iterator[Requirement]:
    plain, options = _split(installer, arguments)
    wanted = plain[installer.names] if installer.names else plain
    for option, value in options:
        if option in INDEX_OPTIONS:
            index = stricter(index, unless_public(value.text, INDEX_OPTIONS[option]))
        elif (option == "--source" and value.text.lower() != "pypi") or (
            option in ("--pip-args", "--extra-pip-args") and "index" in value.text
        ):
            index = "private index"
        elif option in ("--from", "--spec"):
            wanted = [value]
    for option, value in options:
        if option in ("--with", "-w", "--preinstall") and (installer.runs or option != "-w"):
            wanted += _comma_separated(value)
        elif option in ("-e", "--editable", "--with-editable") and value.text:
            wanted.append(Word(value.text if ":" in value.text else f"./{value.text}", value.place))
    for word in wanted:
        if requirement := _requirement(word, installer.role, index, file):
            yield requirement


def _split(
    installer: Installer, arguments: Sequence[Word]
) -> tuple[list[Word], list[tuple[str, Word]]]:
    """The plain arguments, and the options with their values."""
    plain: list[Word] = []
    options = []
    words = iter(arguments)
    for word in words:
        text = re.sub("^[–—](?=[a-z])", "--", word.text)
        if text.startswith("-") and text != "-":
            option, equals, value = text.partition("=")
            if option[1] != "-" and option not in installer.valued:
                option = "-" + option[-1]  # In `-qr file` the last letter takes the value.
                if text[:2] in installer.valued:
                    option, equals, value = text[:2], "=", text[2:]
            place = word.place.slice(max(0, word.place.text.rfind(value)))
            given = Word(value, place)
            takes_next = option in installer.valued and not equals
            options.append((option, next(words, given) if takes_next else given))
        elif ends_command(text):
            break
        elif plain and (_OPERATOR.match(text) or plain[-1].text.endswith(("=", "@"))):
            plain[-1] = _joined(plain[-1], word)
        else:
            plain.append(word)
            if installer.runs:
                break
    return plain, options


def _joined(first: Word, second: Word) -> Word:
    """`numpy == 2` and `name @ address` are one requirement, though a shell would split them."""
    if first.place.number != second.place.number:
        return Word(f"{first.text} {second.text}", first.place)
    end = second.place.shift + len(second.place.text)
    place = first.place.with_text(first.place.source[first.place.shift : end])
    return Word(f"{first.text} {second.text}", place)


def _comma_separated(word: Word) -> Iterator[Word]:
    for part in re.finditer(r"(?:[^,\[]|\[[^\]\[]*\]|,(?=[<>=!~]))+", word.text):
        yield Word(part[0], word.place.slice(*part.span()))


def _requirement(word: Word, role: Role, index: Provenance, file: str | None) -> Requirement | None:
    text = word.text[:2000].rstrip(",")
    if text.endswith(".") and text[:1].isalnum():
        text = text.rstrip(".")
    location = word.place.locate(file, 0, len(word.place.text) - len(word.text) + len(text))
    if "/" not in text:
        text = without_vague_version(text)
    # Poetry and uvx write `name@version`.
    if at := re.fullmatch(rf"({NAME}(?:\[[^\]]*\])?)(?:@|(?=\^))([^:/]*)", text):
        text = at[1] + from_poetry(at[2])
    requirement = parse_requirement(text, location, role, index)
    if requirement is None or requirement.provenance in ("path", "url"):
        return requirement
    name = requirement.name
    is_file = name.endswith((".txt", ".toml")) or (role == "tool" and name.endswith(".py"))
    is_python = role == "tool" and name == "python"
    return None if is_placeholder(name) or is_file or is_python else requirement
