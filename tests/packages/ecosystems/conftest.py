from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from ecosystem_registries import CratesMirror, GemMirror, GoMirror, MavenMirror
from pypi_registry import example_registry

import sayso
from sayso.core import http

KINDS = {"crates": CratesMirror, "gems": GemMirror, "maven": MavenMirror, "go": GoMirror}


@pytest.fixture
def mirrors(tmp_path_factory, monkeypatch):
    """Each has `tides` and a popular package. Nothing called `absent` or `secret` is anywhere."""
    monkeypatch.setattr(http, "_FIRST_PAUSE", 0.001)
    folder = tmp_path_factory.mktemp("mirrors")
    monkeypatch.setenv("HOME", str(folder))
    for name in ("GOPROXY", "GOPRIVATE", "GONOPROXY", "GONOSUMDB", "GOENV", "CARGO_HOME", "GEMRC"):
        monkeypatch.delenv(name, raising=False)
    with ExitStack() as stack:
        servers = {name: stack.enter_context(kind(folder)) for name, kind in KINDS.items()}
        servers["python"] = stack.enter_context(example_registry(folder))
        for server in servers.values():
            server.use(monkeypatch)
        mirrors = SimpleNamespace(**servers, all=list(servers.values()))
        mirrors.crates.publish("serde", "1.0.0")
        mirrors.crates.publish("sea_tides", "0.9.1", "1.1.0", "1.2.0", yanked=["1.1.0"])
        mirrors.gems.publish("rake", "13.0.0")
        mirrors.gems.publish("tides", "0.9.1", "1.2.0", "1.2.0-java", "2.0.0.rc1")
        mirrors.maven.publish("junit:junit", "4.13.2")
        mirrors.maven.publish("dev.sea:tides", "0.9.1", "1.2.0", unlisted=["1.1.0"])
        mirrors.go.publish("golang.org/x/text", "v0.3.0")
        mirrors.go.publish("github.com/Sea/tides", "v1.1.0", "v1.2.0", yanked=["v1.1.0"])
        mirrors.go.publish("github.com/Sea/tides/v2", "v2.0.0")
        yield mirrors


@pytest.fixture
def check(mirrors):
    def check(given, **fields):
        field = "response" if isinstance(given, str) else "files"
        with sayso.Checker(network_timeout=5) as checker:
            return checker.check(sayso.Case(**{field: given}, **fields))

    return check


@pytest.fixture
def flagged(check, mirrors):
    """The rule and the marked text of each finding. A name with `secret` must stay at home."""

    def flagged(given, **fields):
        report = check(given, **fields)
        assert report.complete, report.unchecked
        assert not any(server.asked_about("secret") for server in mirrors.all)
        return [
            f"{each.rule.removeprefix('non-existent-')} "
            + each.location.snippet[each.location.column - 1 : each.location.end_column - 1]
            for each in report.findings
        ]

    return flagged
