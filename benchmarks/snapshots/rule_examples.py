"""The Flagged and Accepted examples of every rule, set up as the tests set them up."""

import json
import re
import sys
from contextlib import ExitStack

from agent_logs import session
from npm_registry import NpmServer, publish_examples
from pypi_registry import example_registry
from scholarly_server import scholarly_services

from sayso.agents.rules import CLAIM_RULES
from sayso.catalog import rules_by_subject
from sayso.code.rules.quality import RULES as QUALITY_RULES

FENCE = re.compile(r"(?ms)^(`{3,})(\w+)\n(.*?)^\1$")
FILE_NAMES = {"python": "main.py", "py": "main.py", "js": "main.js", "markdown": "answer.md"}
TOOLS = {
    name: {"command": [sys.executable, "-m", name, *arguments.split()], "languages": ["python"]}
    for name, arguments in (
        ("bandit", "-qrf sarif"),
        ("ruff", "check --select=E711 --output-format=sarif"),
    )
}


def examples(rule):
    """Yield the id, the fence's tag and the text of the flagged and the accepted example."""
    fences = FENCE.findall(rule.docs.partition("## Flagged")[2])
    for kind, (_, tag, text) in zip(("flagged", "accepted"), fences, strict=True):
        yield f"{rule.name} {kind}", tag, text


def code(runner):
    rules = [rule for rule in rules_by_subject()["code"] if rule.method != "execution"]
    home = {"home": str(runner.folder / "examples")}
    batches = [
        (home, _code_cases(rule for rule in rules if rule not in QUALITY_RULES)),
        (home | {"tools": TOOLS, "strict": True}, _code_cases(QUALITY_RULES)),
    ]
    with example_registry(runner.folder) as pypi, NpmServer(runner.folder) as npm:
        publish_examples(npm)
        return runner.check(batches, pypi.environment() | {"SAYSO_NPM_URL": npm.url})


def runs(runner):
    rules = (rule for rule in rules_by_subject()["code"] if rule.method == "execution")
    settings = {"run": True, "python_version": "{}.{}".format(*sys.version_info)}
    return runner.check([(settings, _code_cases(rules))])


def grounding(runner):
    cases = {"fast": [], "full": []}
    for rule in rules_by_subject()["grounding"]:
        for name, _, text in examples(rule):
            source, answer = re.search(r"Source: (.*)\nAnswer: (.*)", text).groups()
            case = {"id": name, "response": answer, "sources": [source]}
            cases["full" if rule.method == "model" else "fast"].append(case)
    return runner.check([({"detector": detector}, own) for detector, own in cases.items()])


def citations(runner):
    batches = []
    with ExitStack() as servers:
        for rule in rules_by_subject()["citations"]:
            for name, _, text in examples(rule):
                head, _, answer = text.rstrip("\n").partition("Answer: ")
                given = [line.split(": ", 1) for line in head.splitlines()]
                settings = {"detector": "fast", "profile": dict(given).get("Profile")}
                if works := [json.loads(value) for key, value in given if key == "Crossref"]:
                    services = servers.enter_context(scholarly_services())
                    services.crossref = {work["DOI"]: work for work in works}
                    settings |= services.settings() | {"home": str(runner.folder / name)}
                case = {"id": name, "response": answer, "prompt": dict(given).get("Question")}
                if sources := [json.loads(value) for key, value in given if key == "Evidence"]:
                    case["sources"] = sources
                batches.append((settings, [case]))
        return runner.check(batches)


def agents(runner):
    """`broken-ledger` is left out: its examples describe a ledger, and are not one."""
    batches = [
        (
            {"agents": {"require_citations": rule.name == "missing-citation"}},
            [{"id": name, "transcript": session(text)} for name, _, text in examples(rule)],
        )
        for rule in CLAIM_RULES
    ]
    return runner.check(batches)


PARTS = {part.__name__: part for part in (code, runs, grounding, citations, agents)}


def _code_cases(rules):
    return [
        {"id": name, **_fields(tag, text)} for rule in rules for name, tag, text in examples(rule)
    ]


def _fields(tag, text):
    if tag == "json":
        return json.loads(text)
    if tag == "diff":
        lines = text.splitlines(keepends=True)
        before, after = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        return {"before": {"main.py": before}, "files": {"main.py": after}}
    if tag in FILE_NAMES:
        return {"files": {FILE_NAMES[tag]: text}}
    return {"response": f"```{tag}\n{text}```"}
