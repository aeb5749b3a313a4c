"""Reads the parts of SARIF 2.1.0 that make a finding."""

import re
from collections.abc import Mapping
from typing import Any, Literal
from urllib.parse import unquote

import msgspec
from msgspec import Struct

from sayso.code.facts.quality import ToolResult
from sayso.code.user_tools.copies import Copy
from sayso.core.errors import InputError, UnavailableError
from sayso.core.report import Location
from sayso.core.settings import Tool
from sayso.core.text import decode

Level = Literal["error", "warning", "note", "none"]


class _Part(Struct, rename="camel"):
    """SARIF spells its keys in camel case."""


class _Message(_Part):
    text: str = ""
    id: str = ""
    arguments: list[str] = []


class _Configuration(_Part):
    level: Level = "warning"


class _Rule(_Part):
    id: str = ""
    help_uri: str | None = None
    default_configuration: _Configuration | None = None
    message_strings: dict[str, _Message] = {}
    properties: dict[str, Any] = {}


class _Component(_Part):
    rules: list[_Rule] = []


class _Tool(_Part):
    driver: _Component
    extensions: list[_Component] = []


class _Artifact(_Part):
    uri: str = ""
    index: int = -1


class _Listed(_Part):
    location: _Artifact | None = None


class _Region(_Part):
    start_line: int = 1
    start_column: int = 1
    end_line: int | None = None
    end_column: int | None = None


class _Physical(_Part):
    artifact_location: _Artifact | None = None
    region: _Region | None = None


class _Location(_Part):
    physical_location: _Physical | None = None


class _Result(_Part):
    message: _Message
    rule_id: str | None = None
    rule_index: int = -1
    kind: str = "fail"
    level: Level | None = None
    locations: list[_Location] = []
    suppressions: list[Any] | None = None


class _Invocation(_Part):
    execution_successful: bool = True


class _Run(_Part):
    tool: _Tool
    results: list[_Result] | None = None
    artifacts: list[_Listed] = []
    invocations: list[_Invocation] = []


class _Log(_Part):
    runs: list[_Run]


def results_in(
    log: bytes, name: str, tool: Tool, copies: Mapping[str, Copy]
) -> list[tuple[Copy, ToolResult]] | None:
    """Return a log's results, or None if it is not SARIF. `copies` is by the names the tool saw."""
    try:
        text = decode(log, name)
        start = re.search(r"(?m)^[ \t]*\{", text)  # Some tools print a banner first.
        runs = msgspec.json.decode(text[start.start() if start else 0 :], type=_Log).runs
    except (InputError, msgspec.DecodeError):
        return None
    found = []
    for run in runs:
        if run.results is None or not all(each.execution_successful for each in run.invocations):
            raise UnavailableError(f"{name} says that its run failed")
        components = (run.tool.driver, *run.tool.extensions)
        rules = {rule.id: rule for each in components for rule in each.rules}
        places = [next((at.physical_location for at in x.locations), None) for x in run.results]
        if places and not any(_file_name(place, run) in copies for place in places):
            raise UnavailableError(f"{name} has results, but none in the files that it was given")
        for result, place in zip(run.results, places, strict=True):
            copy = copies.get(_file_name(place, run))
            if not place or not copy or result.kind not in ("fail", "review", "open"):
                continue
            if not (result.suppressions and copy.may_suppress):
                rule = _rule_of(result, run, rules)
                found.append((copy, _fact(name, tool, result, rule, _locate(copy, place.region))))
    return found


def _file_name(place: _Physical | None, run: _Run) -> str:
    artifact = (place and place.artifact_location) or _Artifact()
    if not artifact.uri and 0 <= artifact.index < len(run.artifacts):
        artifact = run.artifacts[artifact.index].location or artifact
    return re.split(r"[/\\]", unquote(artifact.uri))[-1]


def _rule_of(result: _Result, run: _Run, rules: Mapping[str, _Rule]) -> _Rule:
    listed = run.tool.driver.rules
    if result.rule_id is None and 0 <= result.rule_index < len(listed):
        return listed[result.rule_index]
    return rules.get(result.rule_id or "") or _Rule(result.rule_id or "unnamed rule")


def _fact(name: str, tool: Tool, result: _Result, rule: _Rule, location: Location) -> ToolResult:
    given = result.level or (rule.default_configuration or _Configuration()).level
    level = "note" if given == "none" else given
    message = result.message
    text = message.text or rule.message_strings.get(message.id, _Message(rule.id)).text
    for number, argument in enumerate(message.arguments):
        text = text.replace(f"{{{number}}}", argument)
    labels = f"{rule.properties.get('tags')} {list(rule.properties)}".lower()
    return ToolResult(
        tool=name,
        check=rule.id,
        message=" ".join(text.split())[:400],
        location=location,
        level=level,
        about_security="security" in labels or "cwe" in labels,
        severity=tool.severities.get(level),
        help_url=rule.help_uri,
    )


def _locate(copy: Copy, region: _Region | None) -> Location:
    region = region or _Region()
    line = copy.lines[min(max(region.start_line, 1), len(copy.lines)) - 1]
    start = min(max(region.start_column - 1, 0), len(line.text))
    is_one_line = region.end_line in (None, region.start_line)
    end = region.end_column - 1 if region.end_column and is_one_line else len(line.text)
    return line.locate(copy.file, start, min(max(end, start), len(line.text)))
