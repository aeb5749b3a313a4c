"""What every back end of the registry interface must do. A new one adds a row to BACK_ENDS."""

import shutil
import socket
import time
import urllib.request
from collections.abc import Callable
from typing import NamedTuple

import pytest
from ecosystem_registries import CratesMirror, GemMirror, GoMirror, MavenMirror, NpmMirror
from pypi_registry import Registry, environment_for

from sayso.code.dependencies.lookup import look_up
from sayso.code.facts import packages as facts
from sayso.core import http
from sayso.core.cache import Cache
from sayso.core.errors import OfflineError, UnavailableError
from sayso.packages.crates import Crates
from sayso.packages.go import GoProxy
from sayso.packages.maven import Maven
from sayso.packages.npm.registry import NpmRegistry
from sayso.packages.pypi.index import Index
from sayso.packages.pypi.registry import PyPI
from sayso.packages.rubygems import RubyGems


class PythonIndex(Registry):
    def publish(self, name, *versions, yanked=()):
        self.projects.pop(name, None)
        for version in versions:
            self.add(name, version, yanked=version in yanked)


def pypi(url, http, cache):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment_for(url).items():
            patch.setenv(name, value)
        return PyPI(Index(http, cache))


class BackEnd(NamedTuple):
    server: type
    client: Callable
    popular: str
    name: str = "example-{}"
    version: str = "{}"
    exactly: str = "={}"
    series: str = "^1.0"
    """A requirement that takes every 1.x."""
    withdrawn: str | None = "omitted"


BACK_ENDS = {
    "pypi": BackEnd(PythonIndex, pypi, "six", exactly="=={}", series="~=1.0", withdrawn="marked"),
    "npm": BackEnd(NpmMirror, NpmRegistry, "ms", "@example/{}"),
    "crates": BackEnd(CratesMirror, Crates, "serde", withdrawn="marked"),
    "rubygems": BackEnd(GemMirror, RubyGems, "rake", series="~> 1.0"),
    "maven": BackEnd(MavenMirror, Maven, "junit:junit", "dev.sea:{}", "{}", "{}", "[1,2)", None),
    "go": BackEnd(
        GoMirror, GoProxy, "golang.org/x/text", "sea.test/Org/{}", "v{}", "v{}", "v1", "marked"
    ),
}


class Trial:
    def __init__(self, back_end, server, home):
        self.back_end, self.server, self.home = back_end, server, home
        self.tides, self.absent = map(back_end.name.format, ("tides", "absent"))
        self.clients = []

    def publish(self, name, *versions, yanked=()):
        spell = self.back_end.version.format
        self.server.publish(name, *map(spell, versions), yanked=list(map(spell, yanked)))

    def client(self, url=None, offline=False, timeout=5):
        """As a new process would have: only the cache on disk is shared."""
        self.clients.append(http.Http(timeout, offline))
        return self.back_end.client(url or self.server.url, self.clients[-1], Cache(self.home))

    def look_up(self, requirement):
        return look_up(self.client(), self.tides, requirement, since=time.time())


@pytest.fixture(params=BACK_ENDS)
def trial(request, tmp_path, monkeypatch):
    monkeypatch.setattr(http, "_FIRST_PAUSE", 0.001)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    back_end = BACK_ENDS[request.param]
    with back_end.server(tmp_path) as server:
        trial = Trial(back_end, server, str(tmp_path / "cache"))
        trial.publish(back_end.popular, "1.0.0")
        trial.publish(trial.tides, "1.10.0", "1.2.0", "2.0.0")
        yield trial
        for client in trial.clients:
            client.close()


def versions(package):
    return [release.version.lstrip("v") for release in package.releases]


def test_a_package_comes_with_its_versions_in_order(trial):
    package = trial.client().package(trial.tides)
    assert (package.name, package.state) == (trial.tides, "active")
    assert versions(package) == ["1.2.0", "1.10.0", "2.0.0"]
    assert "sayso" in trial.server.requests[0].headers["User-Agent"]


def test_an_absence_is_confirmed(trial):
    assert trial.client().package(trial.absent) is None


def test_requirements(trial):
    release, fact = trial.look_up(trial.back_end.series)
    assert (release.version.lstrip("v"), fact) == ("1.10.0", None)
    _, fact = trial.look_up(trial.back_end.exactly.format("1.3.0"))
    assert isinstance(fact, facts.AbsentVersion)
    assert [each.lstrip("v") for each in (fact.newest, *fact.nearest)] == [
        "2.0.0",
        "1.10.0",
        "1.2.0",
    ]
    assert trial.look_up("?! what") == (None, None)


def serve_cut(trial, cut, length):
    """Serves the package's listing only as far as `cut` keeps it."""
    trial.look_up("")
    path = next(each.path for each in trial.server.requests if "tides" in each.path)
    with urllib.request.urlopen(trial.server.address + path) as reply:
        whole = reply.read()
    kept = cut(whole)

    def answer(handler):
        handler.send_response(200)
        if length:
            handler.send_header("Content-Length", len(whole if length == "whole" else kept))
        handler.end_headers()
        handler.wfile.write(kept)

    shutil.rmtree(trial.home)
    trial.server.fail(answer, path)


CUTS = {
    "in a version": lambda page: page[: page.rindex(b"2.0.0") + 2],
    "between versions": lambda page: page[: page.rfind(b"\n", 0, page.index(b"2.0.0")) + 1],
}


@pytest.mark.parametrize("html", [False, True])
@pytest.mark.parametrize(
    ("cut", "length"),
    [
        *((cut, length) for cut in CUTS for length in ("whole", None)),
        ("in a version", "fitting"),
    ],
)
def test_a_listing_that_was_cut_short_is_an_outage_and_is_not_kept(trial, cut, length, html):
    trial.server.html = html
    serve_cut(trial, CUTS[cut], length)
    with pytest.raises(UnavailableError):
        trial.look_up(trial.back_end.exactly.format("2.0.0"))
    trial.server.recover()
    assert "2.0.0" in versions(trial.client().package(trial.tides))


@pytest.mark.parametrize("html", [False, True])
def test_a_whole_listing_without_a_length_confirms_its_versions(trial, html):
    trial.server.html = html
    serve_cut(trial, lambda page: page, None)
    release, fact = trial.look_up(trial.back_end.exactly.format("2.0.0"))
    assert (release.version.lstrip("v"), fact) == ("2.0.0", None)


def test_a_withdrawn_release(trial):
    trial.publish(trial.tides, "1.2.0", "1.3.0", "2.0.0", yanked=["1.3.0"])
    _, fact = trial.look_up(trial.back_end.exactly.format("1.3.0"))
    kinds = {"marked": facts.Yanked, "omitted": facts.AbsentVersion, None: type(None)}
    assert isinstance(fact, kinds[trial.back_end.withdrawn])
    assert trial.look_up(trial.back_end.series)[1] is None


def test_a_release_newer_than_the_cache_is_not_called_missing(trial):
    trial.client().package(trial.tides)
    trial.publish(trial.tides, "1.2.0", "1.11.0")
    assert trial.look_up(trial.back_end.exactly.format("1.11.0"))[1] is None


def portal(handler):
    handler.reply(200, b"<html><body>Please sign in</body></html>", {"Content-Type": "text/html"})


def cut_short(handler):
    handler.reply(200, b"{", {"Content-Length": "900"})


@pytest.mark.parametrize("failure", [404, 401, 403, 429, 500, 503, "hang", portal, cut_short])
def test_an_outage_neither_accuses_nor_is_remembered(trial, failure):
    trial.server.fail(failure)
    client = trial.client(timeout=0.1 if failure == "hang" else 5)
    with pytest.raises(UnavailableError):
        client.package(trial.tides)
    trial.server.recover()
    assert (trial.client() if failure == "hang" else client).package(trial.tides)


def test_a_refused_connection(trial):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(UnavailableError):
            trial.client(f"http://127.0.0.1:{unused.getsockname()[1]}/").package(trial.absent)


def test_throttling_is_waited_out(trial):
    trial.server.fail(429, times=2)
    assert trial.client().package(trial.tides)


def test_a_popular_package_is_never_called_absent(trial):
    client = trial.client()
    assert client.package(trial.tides)
    trial.server.fail(404, trial.back_end.popular.partition(":")[0])
    with pytest.raises(UnavailableError):
        client.package(trial.back_end.popular)


def test_the_cache_answers_again_and_offline(trial):
    trial.client().package(trial.tides)
    trial.client().package(trial.absent)
    asked = len(trial.server.requests)
    for client in (trial.client(), trial.client(offline=True)):
        assert client.package(trial.tides)
        assert client.package(trial.absent) is None
    with pytest.raises(OfflineError):
        client.package(trial.back_end.name.format("other"))
    assert len(trial.server.requests) == asked


def test_credentials_are_sent_and_never_shown(trial):
    client = trial.client(trial.server.url.replace("//", "//me:secret@"))
    assert client.package(trial.tides)
    assert trial.server.requests[0].headers["Authorization"] == "Basic bWU6c2VjcmV0"
    trial.server.fail(403)
    with pytest.raises(UnavailableError) as raised:
        client.package(trial.absent)
    assert "secret" not in f"{client.label} {raised.value}"


@pytest.mark.parametrize("name", ["../../admin", "a/../../admin", "admin?x=1", "a b", "é", ""])
def test_a_name_cannot_choose_another_address(trial, name):
    assert trial.client().package(trial.back_end.name.format(name) if name else "") is None
    assert not trial.server.asked_about("admin")
