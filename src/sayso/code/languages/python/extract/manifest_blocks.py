"""Blocks of an answer that show a requirements file, a pyproject.toml or a script's header."""

import re
from collections.abc import Sequence

from sayso.code.dependencies.placeholders import is_placeholder
from sayso.code.unknowns import UNREAD_REQUIREMENT
from sayso.input.blocks import Block
from sayso.input.lines import Line
from ..manifests.manifest import Manifest
from ..manifests.pyproject import read_header, read_pyproject
from ..manifests.requirements_file import read_requirements
from ..manifests.specifiers import NAME, canonical
from .model import Extract

_PROJECT_TABLE = re.compile(
    r"(?m)^\[(?:project|build-system|dependency-groups|tool\.(?:poetry|uv|pdm))[\].]"
)
_PIP_SECTION = re.compile(r"(?ms)\A(?>.*?^dependencies:).*?^ *- pip:")
_PINNED = re.compile(rf"{NAME}(?:\[[\w, -]+\])? ?[=>~]= ?\d+\.\d")
_NAMES_THE_FILE = re.compile(r"(?i)requirements[\w-]{0,40}\.(?:txt|in)\b")
_LIST_TAGS = ("requirements", "pip-requirements", "pip")
_VAGUE_TAGS = ("", "text", "txt", "plain", "plaintext", "ini", "bash", "sh", "python", "toml")


def read_listing(block: Block, extract: Extract) -> bool:
    """Take the block's requirements if it lists any, and say whether it did."""
    if block.tag in ("", "toml", "ini", "pyproject.toml") and _PROJECT_TABLE.search(block.text):
        lines = [line for line in block.lines if line.text.strip(" ,") != "..."]
        _take(read_pyproject(lines, extract.file), extract)
        return True
    if block.tag in ("", "yaml", "yml", "environment.yml") and _PIP_SECTION.search(block.text):
        from ..manifests.conda import read_environment

        manifest = read_environment(block.lines, extract.file)
        extract.unchecked += manifest.unchecked
        _take(manifest, extract)
        return True
    named = block.tag in _LIST_TAGS or _NAMES_THE_FILE.search(block.info)
    if not named and block.tag not in _VAGUE_TAGS:
        return False
    code = [line.text for line in block.lines if line.text.strip()[:1] not in "#-"]
    hinted = _NAMES_THE_FILE.search(block.lead) or _NAMES_THE_FILE.search(block.lines[0].text)
    pinned = sum(bool(_PINNED.match(text[:200])) for text in code)
    if not (named or hinted or (pinned and 2 * pinned >= len(code) and block.tag != "python")):
        return False
    manifest = read_requirements([line for line in block.lines if line.text != "..."], extract.file)
    # A project tree or a command may mention the file too.
    names = (item.name for item in manifest.requirements)
    is_files = any(not name or name.endswith((".py", ".txt", ".md")) for name in names)
    if manifest.bad_syntax and not (named or 2 * pinned > len(code)):
        return False
    if (is_files and not pinned) or not manifest.requirements:
        return False
    _take(manifest, extract)
    return True


def read_header_block(lines: Sequence[Line], extract: Extract) -> None:
    if header := read_header(lines, extract.file):
        _take(header, extract)


def _take(manifest: Manifest, extract: Extract) -> None:
    own = canonical(manifest.name)
    named = (item for item in manifest.requirements if not is_placeholder(item.name))
    extract.requirements += [item for item in named if not own or canonical(item.name) != own]
    extract.requires_python = extract.requires_python or manifest.python
    if own:
        extract.own_modules.add(own.replace("-", "_"))
    if manifest.backend:
        extract.backends.append((manifest.backend, manifest.requirements))
    for bad in manifest.bad_syntax:
        what = f"the requirements at line {bad.location.line}"
        extract.unchecked.append(UNREAD_REQUIREMENT.entry(what, bad.location, reason=bad.message))
