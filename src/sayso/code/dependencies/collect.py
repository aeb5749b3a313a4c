"""Collects the manifests, source files and commands of a case, from its files and its answers."""

import re
from posixpath import dirname

from sayso.code.dependencies.kinds import BLOCK, COMMAND, Format, format_of
from sayso.code.dependencies.model import Material, Origin, Piece
from sayso.core.case import Case
from sayso.input.blocks import PLAIN_TAGS, Block
from sayso.input.counterexamples import quoted_lines
from sayso.input.fences import has_fence
from sayso.input.file_kinds import kind_of
from sayso.input.languages import language_of_tag, script_kind
from sayso.input.lines import lines_of, trimmed
from sayso.input.markdown import read_markdown
from sayso.input.scripts import commands_in_prose, commands_of, kind_of_block, opening_in_prose

_OPENING = opening_in_prose(
    r"cargo (?:add|install)|gem install|bundle add|go (?:get|install)(?= \S+\.\w+/)"
)
_GRADLE_LINE = (
    r"^[ \t]*+(?:dependencies|repositories)\s*+\{|^[ \t]*+\w*(?:mplementation|api|Only)[ (]"
)
# Each format with the tags that it goes under, and what gives it away.
_BLOCKS: tuple[tuple[Format, str, str], ...] = (
    ("go.mod", "go golang mod gomod go-mod", r"^module \S+\s*$|^require\s+(?:\(|\S+ v\d)"),
    ("Cargo.toml", "toml ini cargo rust", r"^\[(?:[^\]\n]+\.|dev-|build-)?dependencies[\].]"),
    ("version catalog", "toml", r"^\[libraries\]"),
    ("pom.xml", "xml maven pom html", r"<artifactId>|<repository>"),
    ("Gradle", "gradle groovy kotlin kts kt java", _GRADLE_LINE),
    (
        "Gemfile",
        "ruby rb gemfile",
        r"^[ \t]*+(?:(?:gem|source)[ (]|\w+\.add_\w*dependency[ (])[\"']",
    ),
    ("Go", "go golang", r"^package \w+\s*$"),
    ("Rust", "rust rs", r"^(?:async )?fn main\(\)"),
)
# These tools have a `[dependencies]` table as well.
_NOT_CARGO = re.compile(
    r"(?i)\b(?:pixi|gleam|scarb|soldeer|foundry|fpm|wally|nargo|forc|move\.toml|conda-forge)\b"
    r"|\[(?:tool|project)[\].]"
)
_PINNED_CRATE = re.compile(r'(?!version|edition|rust-|resolver)[\w-]+ = (?:"[\^~=]?\d|\{ *version)')


def collect(case: Case) -> Material:
    material = Material(prose=case.prompt or "")
    for path, text in {**case.context, **case.files}.items():
        origin = Origin(path, f"{dirname(path)}/".lstrip("/"))
        if kind := format_of(path):
            material.pieces.append(Piece(kind, lines_of(text), origin))
        elif script := script_kind(path, text):
            if COMMAND.search(text):
                material.commands += [(c, origin) for c in commands_of(lines_of(text), script)]
        elif path in case.files and kind_of(path, text) == "answer":
            _add_answer(text, None, Origin(path, f"{path}/", True), case.prompt, material)
    if case.response:
        _add_answer(case.response, case.language, Origin(None, "/", True), case.prompt, material)
    return material


def _add_answer(
    text: str, language: str | None, origin: Origin, prompt: str | None, material: Material
) -> None:
    if not (language or COMMAND.search(text) or BLOCK.search(text)):
        return
    text = text.replace("\xa0", " ")  # Copying from a web page leaves these.
    material.prose += f"\n{text}"
    markdown = read_markdown(text)
    blocks, prose = markdown.blocks, markdown.prose
    if not has_fence(text) and language_of_tag(language or "") != "Markdown":
        whole = Block(lines=trimmed(lines_of(text)), info=language or "")
        if _format_of(whole, text) or kind_of_block(whole):
            blocks, prose = [whole], [] if language else prose
    taken = []
    for block in blocks:
        if kind := _format_of(block, text):
            material.pieces.append(Piece(kind, block.lines, origin))
            taken.append(block)
        elif COMMAND.search(block.text) and (
            script := kind_of_block(block) or ("shell" if block.tag in PLAIN_TAGS else None)
        ):
            material.commands += [(c, origin) for c in commands_of(block.lines, script)]
            taken.append(block)
    for line in prose:
        if COMMAND.search(line.text):
            material.commands += [(c, origin) for c in commands_in_prose(line, _OPENING)]
    material.quoted |= {(origin.file, number) for number in quoted_lines(taken, prompt)}


def _format_of(block: Block, answer: str) -> Format | None:
    text = block.text
    for word in re.split(r"[\s:=\"']+", block.info):
        if named := format_of(word) or format_of(word.capitalize()):
            return named
    heading = f"{block.lead} {text[:80]}"
    for kind, tags, sign in _BLOCKS:
        if block.tag in (*PLAIN_TAGS, *tags.split()) and re.search(sign, text, re.MULTILINE):
            if kind == "Cargo.toml" and _NOT_CARGO.search(text if "Cargo" in heading else answer):
                continue
            if kind != "Gemfile" or block.tag not in PLAIN_TAGS or re.search(r"gem|add_", text):
                return kind
    if block.tag in ("toml", "") and "Cargo.toml" in block.lead and _PINNED_CRATE.match(text):
        return "Cargo.toml"
    language = language_of_tag(block.tag)
    return "Go" if language == "Go" else "Rust" if language == "Rust" else None
