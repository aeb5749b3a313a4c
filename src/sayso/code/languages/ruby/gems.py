"""The gems in a Gemfile, in a gemspec and in commands. The Ruby is read, never run."""

import re
from collections.abc import Iterator

from sayso.code.dependencies import model
from sayso.code.dependencies.arguments import arguments_of, literal, split
from sayso.code.dependencies.model import (
    Collected,
    Dependency,
    DependencyList,
    DependencyOrigin,
    SourceText,
)
from sayso.code.unknowns import UNREAD_REQUIREMENT
from sayso.input.lines import Line
from sayso.input.shell.reader import Command

_PUBLIC = re.compile(r"""\W*(?:https?://(?:www\.)?rubygems\.org/?|rubygems)(?:["')\s]|$)""")
_CODE = re.compile(r"""(?:[^#"']|"(?:[^"\\]|\\.)*+"|'[^']*+')*+""")
_CALL = re.compile(
    r"""(?:^|[{;|]|\bthen\b)\s*+(?:gem|\w++\.add_(?:runtime_|development_)?dependency)"""
    r"""(?:\s*+\(|\s)\s*+(?:(?:["']|%q<)([\w.-]++)["'>](?:\.freeze)?)?"""
)
_VERSIONS = re.compile(r"""(?:\s*+,\s*+\[?\s*+["'][^"']*+["'](?:\.freeze)?\]?)*+""")
_OPTION = re.compile(r"""(?:\b(\w++):\s|[:"'](\w++)["']?\s*+=>|\b(\w++):["'])""")
_SOURCE = re.compile(r"\s*+(source|git|github|path)(?:\s*+\(|\s++(?![=\s]))(.*)")
_OPENS = re.compile(
    r"\bdo\s*+(?:\|[^|]*+\|)?\s*+$|(?:^|=)\s*+(?:if|unless|case|begin|def|while|class|module)\b"
)
_LONGEST_CALL = 1000
_PLAIN_OPTIONS = {"require", "group", "groups", "platform", "platforms", "install_if"}
_PLAIN_OPTIONS |= {"force_ruby_platform"}
_REASONS = {"path": model.FROM_PATH, "source": model.FROM_PRIVATE}
_OWN_NAME = re.compile(r"""\.name\s*+=\s*+["']([\w.-]++)|Specification\.new[ (]["']([\w.-]++)""")
_VALUED = """-v --version -s --source -i --install-dir -n --bindir --platform -g --group
    -r --require --git --github --branch --ref --path --glob -P --trust-policy -p --http-proxy
    --without --build-root --config-file -a --add --remove""".split()


def read_gems(material: Collected) -> DependencyList:
    reading = DependencyList()
    for piece in material.of("Gemfile"):
        reading.own |= {first or second for first, second in _OWN_NAME.findall(piece.text)}
        _read_gemfile(piece, reading)
    for command, origin in material.commands:
        _read_command(command, origin, reading)
    return reading


def _read_gemfile(piece: SourceText, reading: DependencyList) -> None:
    origin = piece.origin
    blocks: list[str | None] = []  # For each open block, where its gems come from.
    for line, statement in _statements(piece):
        elsewhere = blocks[-1] if blocks else None
        opens = _OPENS.search(statement) and not re.search(r"\bend\s*$", statement)
        if source := _SOURCE.match(statement):
            is_public = source[1] == "source" and _PUBLIC.match(source[2])
            elsewhere = None if is_public else _REASONS.get(source[1], model.FROM_ADDRESS)
            if elsewhere and not opens and source[1] == "source":
                reading.private_scopes[origin.scope] = model.MAYBE_PRIVATE
        if opens:
            blocks.append(elsewhere)
        elif re.match(r"\s*end\b", statement) and blocks:
            blocks.pop()
        for call in _CALL.finditer(statement):
            if call[1]:
                reading.dependencies.append(_dependency(call, line, origin, elsewhere))
            elif not statement.startswith("=", call.end()):
                what = f"the gem at line {line.number} of {origin.file or 'the answer'}"
                place = line.locate(origin.file)
                entry = UNREAD_REQUIREMENT.entry(what, place, reason="its name is computed")
                reading.unchecked.append((origin, entry))


def _statements(piece: SourceText) -> Iterator[tuple[Line, str]]:
    """Each statement without comments, and its first line. A comma or a bracket continues one."""
    first, parts, in_comment = None, [], False
    for line in piece.lines:
        in_comment = line.text.startswith("=begin") or (in_comment and line.text[:4] != "=end")
        code = "" if in_comment else _CODE.match(line.text)[0].rstrip()  # type: ignore[index]
        if not code:
            continue
        first = first or line
        parts.append(code.removesuffix("\\"))
        if not code.endswith((",", "\\", "(")):
            yield first, " ".join(parts)
            first, parts = None, []
    if first:
        yield first, " ".join(parts)


def _dependency(
    call: re.Match[str], line: Line, origin: DependencyOrigin, elsewhere: str | None
) -> Dependency:
    rest = call.string[call.end() : call.end() + _LONGEST_CALL]
    listed = _VERSIONS.match(rest)[0]  # type: ignore[index]
    versions = [x for x in re.findall(r"""["']([^"']*)["']""", listed) if x[:1] not in "pg"]
    # `git_source` lets a Gemfile define options of its own, so only the plain ones are trusted.
    for option in _OPTION.finditer(rest):
        name = option[option.lastindex or 1]
        if name not in _PLAIN_OPTIONS and not _PUBLIC.match(rest[option.end() :]):
            elsewhere = elsewhere or _REASONS.get(name, model.FROM_ADDRESS)
    if re.match(r"\s*,\s*\*\*", rest[len(listed) :]):
        elsewhere = "its options are computed"
    span = call.span(1) if call.end(1) <= len(line.text) else (len(line.indent), None)
    return origin.dependency(call[1], literal(", ".join(versions)), line.slice(*span), elsewhere)


def _read_command(command: Command, origin: DependencyOrigin, reading: DependencyList) -> None:
    _, sources = split(arguments_of(command, "gem", "sources") or [], _VALUED)
    if (added := sources.get("-a") or sources.get("--add")) and not _PUBLIC.match(added):
        reading.private_scopes[origin.scope] = model.MAYBE_PRIVATE
    arguments = arguments_of(command, "gem", "install") or arguments_of(command, "bundle", "add")
    is_bundler = bool(arguments) and command.words[1].text == "add"
    valued = _VALUED if is_bundler else [option for option in _VALUED if option != "-r"]
    plain, options = split(arguments or [], valued)
    source = options.get("-s") or options.get("--source")
    elsewhere = model.FROM_PRIVATE if source and not _PUBLIC.match(source) else None
    if {"--git", "--github"} & {*options}:
        elsewhere = model.FROM_ADDRESS
    elif {"--path", "--local", "-l"} & {*options}:
        elsewhere = model.FROM_PATH
    for word in plain:
        name, _, version = word.text.partition(":")
        if re.fullmatch(r"[A-Za-z_][\w.-]*", name) and not name.endswith(".gem"):
            version = version or options.get("-v") or options.get("--version") or ""
            found = origin.dependency(name, literal(version), word.place, elsewhere)
            reading.dependencies.append(found)
