"""The scripts and variables in a CI workflow. The services differ little in how they spell them."""

from collections.abc import Sequence

import yaml

from sayso.core.parsing import has_too_many_brackets
from sayso.input.lines import Line, text_of

_SCRIPTS = {"run", "command", "commands", "cmds", "bash", "pwsh", "powershell", "install"}
_SCRIPTS |= {"script", "before_script", "after_script", "before_install", "build_script"}
_VARIABLES = {"env", "environment", "variables"}


def read_workflow(lines: Sequence[Line]) -> tuple[dict[str, str], list[list[Line]]] | None:
    """The variables that it sets anywhere, and each script. None if it is not YAML."""
    if has_too_many_brackets(text := text_of(lines)):
        return None
    try:
        pending = [(node, "") for node in yaml.compose_all(text, yaml.SafeLoader)]
    except (yaml.YAMLError, RecursionError):
        return None
    variables: dict[str, str] = {}
    scripts: list[yaml.ScalarNode] = []
    seen: set[tuple[int, str]] = set()  # Aliases share nodes, and may form a loop.
    for node, key in pending:
        if (id(node), key) in seen:
            continue
        seen.add((id(node), key))
        if isinstance(node, yaml.SequenceNode):
            pending += [(item, key) for item in node.value]
        elif isinstance(node, yaml.MappingNode):
            for name, value in node.value:
                if not isinstance(name, yaml.ScalarNode):
                    continue
                if key in _VARIABLES and isinstance(value, yaml.ScalarNode):
                    variables[name.value] = value.value
                else:
                    pending.append((value, name.value))
        elif key in _SCRIPTS and isinstance(node, yaml.ScalarNode):
            scripts.append(node)
        elif key in _VARIABLES and "=" in node.value:
            name, _, value = node.value.partition("=")
            variables[name] = value
    scripts.sort(key=lambda node: node.start_mark.index)
    return variables, [_lines_of(node, lines) for node in scripts]


def _lines_of(node: yaml.ScalarNode, lines: Sequence[Line]) -> list[Line]:
    start, end = node.start_mark, node.end_mark
    quoted = node.style in ("'", '"')
    rows = list(lines[start.line : end.line + 1])
    if not rows:
        return []
    if end.line < len(lines):
        rows[-1] = rows[-1].slice(0, end.column - quoted)
    rows[0] = rows[0].slice(start.column + quoted)
    if node.style in ("|", ">"):
        rows = rows[1:]
    if node.style == "|":
        return rows
    # Every other style folds its lines into one, up to a blank line.
    return [
        row.with_text(row.text.rstrip(" \\") + " \\") if row.text.strip() else row for row in rows
    ]
