"""Runs the ast-grep rules of patterns.toml."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal, cast

import msgspec
from ast_grep_py import Config, SgNode
from msgspec import Struct

from sayso.code.analyses.intent import is_tls_option
from sayso.code.facts.quality import DisabledTls, LintResult
from sayso.code.languages.javascript.analyses.nodes import text_of
from sayso.code.languages.javascript.analyses.script import Script


class Pattern(Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    topic: Literal["html", "tls", "weakness", "bug"]
    mentions: str
    rule: dict[str, Any]
    constraints: dict[str, Any] = {}
    message: str = ""


@cache
def _patterns() -> list[Pattern]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return msgspec.convert(table["pattern"], list[Pattern])


def matches(script: Script, topic: str) -> Iterator[tuple[Pattern, SgNode]]:
    for pattern in _patterns():
        if pattern.topic == topic and re.search(pattern.mentions, script.text):
            config = cast(Config, {"rule": pattern.rule, "constraints": pattern.constraints})
            yield from ((pattern, node) for node in script.root.find_all(config))


def disabled_tls(script: Script) -> Iterator[DisabledTls]:
    for _, node in matches(script, "tls"):
        if not any(is_tls_option(text_of(each, "condition")) for each in node.ancestors()):
            yield DisabledTls(script.locate(node))


def remarks(script: Script) -> Iterator[LintResult]:
    for topic in ("weakness", "bug"):
        for pattern, node in matches(script, topic):
            place, by = script.locate(node), f"ast-grep: {pattern.id}"
            yield LintResult(topic=topic, message=pattern.message, location=place, by=by)
