"""Reads conda's environment.yml. Only its `pip:` section names packages of the Python index."""

import re
from collections.abc import Sequence

import yaml

from sayso.code.unknowns import NO_REGISTRY, UNREAD_REQUIREMENT, other_language
from sayso.core.parsing import has_too_many_brackets
from sayso.input.lines import Line, extent_of, text_of
from .manifest import Manifest
from .requirements_file import read_requirements

_CONDA_PACKAGES = NO_REGISTRY.because("conda's channels have names of their own")

_ONLY_TOOLS = re.compile(r"(?:python|pip)(?![\w-])")
_PYTHON = re.compile(r"(?:[\w-]+::)?python ?(?:>=|==?| )(3\.\d+)")


def read_environment(lines: Sequence[Line], file: str | None) -> Manifest:
    try:
        listed = _items(_compose(text_of(lines)), "dependencies")
    except (yaml.YAMLError, RecursionError):
        what, reason = f"requirements in {file or 'the answer'}", "it is not valid YAML"
        entry = UNREAD_REQUIREMENT.entry(what, extent_of(lines, file), reason=reason)
        return Manifest(partial=True, unchecked=[entry])
    if not listed:  # Other tools use the name too.
        return Manifest(unchecked=[other_language("YAML", extent_of(lines, file))])
    pip = [_line_of(each, lines) for item in listed for each in _items(item, "pip")]
    manifest = read_requirements([line for line in pip if line], file)
    conda = list(filter(None, (_line_of(each, lines) for each in listed)))
    for python in filter(None, (_PYTHON.match(line.text) for line in conda)):
        manifest.python = f">={python[1]}"
    if places := [line.locate(file) for line in conda]:
        manifest.unchecked.append(_CONDA_PACKAGES.entry("packages installed with conda", *places))
    # conda provides the other imports, under names that no index can map to modules.
    manifest.declares = False
    manifest.partial |= any(not _ONLY_TOOLS.match(line.text) for line in conda)
    return manifest


def _compose(text: str) -> yaml.Node | None:
    if has_too_many_brackets(text):
        raise RecursionError
    node: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    return node


def _items(node: yaml.Node | None, key: str) -> list[yaml.Node]:
    """The items of the list under a mapping's key."""
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    lists = (value for name, value in pairs if name.value == key)
    return [item for each in lists if isinstance(each, yaml.SequenceNode) for item in each.value]


def _line_of(node: yaml.Node, lines: Sequence[Line]) -> Line | None:
    if not isinstance(node, yaml.ScalarNode) or not node.value:
        return None
    start = node.start_mark
    return lines[start.line].with_text(node.value, start.column + (node.style in ("'", '"')))
