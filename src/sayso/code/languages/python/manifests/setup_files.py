"""setuptools' own files: setup.cfg, and as much of setup.py as is literal."""

import ast
import configparser
import re
from posixpath import dirname, join, normpath

from sayso.code.facts.apis import BadSyntax
from sayso.input.lines import Line, lines_of
from ..parse.program import Program
from ..parse.programs import TooDeepError, read_source
from .manifest import Include, Manifest
from .requirements_file import read_requirements

_WIDE_GAP = re.compile(r"(?<=\S)\s{2,}")
"""configparser takes quadratic time over one."""


def read_setup_cfg(text: str, file: str) -> Manifest:
    lines = lines_of(text)
    config = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=False)
    try:
        config.read_file(_WIDE_GAP.sub(" ", line.text) for line in lines)
    except configparser.Error as error:
        number = getattr(error, "lineno", None) or getattr(error, "errors", [(1, "")])[0][0]
        bad = BadSyntax("expected a section or an option", lines[number - 1].locate(file))
        return Manifest(bad_syntax=[bad], partial=True)
    listed = _listed(lines)
    manifest = read_requirements([line for line in listed if "file:" not in line.text[:6]], file)
    for line in listed:
        if line.text.startswith("file:"):
            paths = line.text.removeprefix("file:").replace(",", " ").split()
            manifest.includes += [Include(normpath(join(dirname(file), p)), False) for p in paths]
    manifest.name = config.get("metadata", "name", fallback="")
    manifest.python = config.get("options", "python_requires", fallback="")
    manifest.roots = config.get("options.packages.find", "where", fallback="").split()
    manifest.declares = config.has_option("options", "install_requires")
    manifest.is_project = bool(manifest.name)
    return manifest


def _listed(lines: list[Line]) -> list[Line]:
    """The lines that hold requirements, which configparser gives without their places."""
    listed, section, wanted = [], "", False
    for line in lines:
        text = line.text.strip()
        if not text or text.startswith(("#", ";")):
            continue
        if line.text.startswith("["):
            section, wanted = text.strip("[]"), False
            continue
        if not line.indent:
            key = line.text.replace(":", "=").partition("=")[0]
            wanted = section == "options.extras_require" or (
                section == "options" and key.strip().replace("-", "_") == "install_requires"
            )
            line = line.slice(len(key) + 1)
            # On the option's own line, a semicolon that starts no marker separates items.
            if wanted and not {'"', "'"} & set(line.text):
                *items, last = re.finditer(r"(?:^|(?<=;))[^;]*", line.text)
                listed += [line.slice(*item.span()) for item in items]
                line = line.slice(last.start())
        if wanted and "%(" not in line.text:
            listed.append(line.slice(len(line.indent)))
    return listed


def read_setup_py(text: str, file: str) -> Manifest:
    try:
        program = read_source(text, file)
    except TooDeepError:
        return Manifest(partial=True)
    if isinstance(program, BadSyntax):
        return Manifest(partial=True)  # It is reported as a source file.
    arguments = _setup_arguments(program.tree)
    required = arguments.get("install_requires")
    extras = arguments.get("extras_require")
    lists = [required] if required else []
    lists += extras.values if isinstance(extras, ast.Dict) else []
    items = [item for found in lists for item in getattr(found, "elts", [found])]
    manifest = read_requirements([_line(program, item) for item in items if _text(item)], file)
    manifest.partial = manifest.partial or not all(map(_text, items))
    manifest.declares = required is not None
    manifest.is_project = bool(arguments)
    manifest.name = _text(arguments.get("name"))
    manifest.python = _text(arguments.get("python_requires"))
    return manifest


def _setup_arguments(tree: ast.Module) -> dict[str | None, ast.expr]:
    constants = {
        target.id: statement.value
        for statement in tree.body
        if isinstance(statement, ast.Assign)
        for target in statement.targets
        if isinstance(target, ast.Name)
    }
    for node in ast.walk(tree):
        match node:
            case ast.AugAssign(target=ast.Name(name)) | ast.Attribute(value=ast.Name(name)):
                constants.pop(name, None)  # The list may be changed after it is written.
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Name("setup") | ast.Attribute(attr="setup")):
                return {
                    keyword.arg: constants.get(getattr(keyword.value, "id", ""), keyword.value)
                    for keyword in node.keywords
                }
    return {}


def _text(node: ast.expr | None) -> str:
    value = node.value if isinstance(node, ast.Constant) else None
    return value if isinstance(value, str) and "\n" not in value else ""


def _line(program: Program, node: ast.expr) -> Line:
    after_quote = program.column(node.lineno, node.col_offset) + 1
    return Line(_text(node), node.lineno, after_quote, program.lines[node.lineno - 1])
