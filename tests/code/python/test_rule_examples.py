"""The examples in each rule's manual do what the manual says."""

import json
import re

import pytest
from pypi_registry import example_registry
from shared_checker import checker_on

import sayso
from sayso.code.rules import RULES

FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# Examples for other languages and registries run in those areas' own tests.
IN_PYTHON = [
    rule for rule in RULES if re.search(r"```python|pip install|requirements\.txt\":", rule.docs)
]


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    with checker_on(example_registry(folder), folder) as checker:
        yield checker


@pytest.mark.parametrize("rule", IN_PYTHON, ids=lambda rule: rule.name)
def test_examples(checker, rule):
    flagged, _, accepted = rule.docs.partition("## Flagged")[2].partition("## Accepted")
    assert rule.name in rules_broken(checker, flagged)
    assert rule.name not in rules_broken(checker, accepted)


def rules_broken(checker, section):
    [(tag, code), *_] = FENCE.findall(section)
    if tag == "json":
        case = sayso.Case(**json.loads(code))
    elif tag == "python":
        case = sayso.Case(files={"main.py": code})
    else:
        case = sayso.Case(response=section)
    report = checker.check(case)
    assert report.complete
    return {finding.rule for finding in report.findings}
