import pytest

import sayso
from sayso.code.rules.quality import RULES

OURS = {rule.name for rule in RULES}


@pytest.fixture(scope="session")
def checker(tmp_path_factory):
    """Offline, with an empty cache: no rule here needs a package."""
    with sayso.Checker(home=str(tmp_path_factory.mktemp("quality")), offline=True) as checker:
        yield checker


@pytest.fixture
def found(checker):
    """The quality findings in a file or, with no name, an answer, as `severity rule` strings."""

    def found(text, name=None, rules=OURS, **fields):
        given = {"files": {name: text}} if name else {"response": text}
        report = checker.check(sayso.Case(**given, **fields))
        return [f"{each.severity} {each.rule}" for each in report.findings if each.rule in rules]

    return found
