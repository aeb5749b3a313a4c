import pytest
from npm_registry import NpmServer, publish_examples

import sayso
from sayso.core import http

NOT_JUDGED_HERE = {"style", "missing_error_handling", "incomplete_functionality"}


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """One registry, one cache and one warm compiler serve most tests."""
    folder = tmp_path_factory.mktemp("npm")
    with NpmServer(folder) as server:
        publish_examples(server)
        with pytest.MonkeyPatch.context() as patch:
            server.use(patch)
            checker = sayso.Checker(home=str(folder / "home"))
            checker.check(sayso.Case(response="`npm install ms`"))  # Reads npm's settings.
        with checker:
            yield server, checker, folder / "home"


@pytest.fixture
def npm(shared, monkeypatch):
    server, _, home = shared
    server.use(monkeypatch)
    server.requests.clear()
    monkeypatch.setenv("SAYSO_HOME", str(home))
    yield server
    assert not server.asked_about("secret"), "a private name was sent to the registry"


@pytest.fixture
def own_npm(tmp_path, monkeypatch):
    """A registry that a test may break, with an empty cache."""
    monkeypatch.setattr(http, "_FIRST_PAUSE", 0.001)
    with NpmServer(tmp_path) as server:
        publish_examples(server)
        server.use(monkeypatch)
        yield server


@pytest.fixture
def check(shared, npm):
    def check(given, **fields):
        field = "response" if isinstance(given, str) else "files"
        report = shared[1].check(sayso.Case(**{field: given}, **fields))
        assert report.complete, report.unchecked
        return report

    return check


@pytest.fixture
def marked():
    """The rule and the marked text of each finding that this area gives."""

    def marked(report):
        return [
            f"{each.rule} {at.snippet[at.column - 1 : at.end_column - 1]}"
            for each in report.findings
            if (at := each.location) and each.type not in NOT_JUDGED_HERE and each.severity != "low"
        ]

    return marked


@pytest.fixture
def flagged(check, marked):
    return lambda given, **fields: marked(check(given, **fields))
