"""The pinned registry, in front of an index and a registry that the tests change."""

import pytest
from npm_registry import NpmServer
from pinned import Front
from pinned.pins import Pins
from pypi_registry import Registry

import sayso
from sayso.core.cache import Cache


@pytest.fixture
def pypi(tmp_path, monkeypatch):
    with Registry(tmp_path) as registry:
        registry.use(monkeypatch)
        registry.add("six")
        registry.add("example-tides", "1.0", age_days=30, requires=["example-moon"])
        registry.add("example-tides", "2.0", age_days=20, requires=["example-moon"])
        registry.add("example-moon", "1.0")
        yield registry


@pytest.fixture
def npm(tmp_path, monkeypatch):
    with NpmServer(tmp_path) as server:
        server.use(monkeypatch)
        server.publish("ms")
        server.publish("example-knots")
        server.publish("@example/tides", "1.0.0")
        yield server


@pytest.fixture
def check(tmp_path, pypi, npm):
    """Each call starts a front of its own, with nothing in any cache."""
    (tmp_path / "pins.txt").write_text("pypi six 1.0 -\nnpm ms 1.0.0 -\n")

    def check(answer, pin_new=False):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PIN_NEW", str(int(pin_new)))
            kept = tmp_path / f"kept-{len(list(tmp_path.glob('kept-*')))}"
            with Front(Pins(tmp_path / "pins.txt"), ports=[0], kept=kept) as front:
                front.use(patch)
                with sayso.Checker() as checker:
                    report = checker.check(sayso.Case(response=answer))
        assert report.complete, report.unchecked
        return report

    return check


def rules(report):
    return [finding.rule for finding in report.findings]


def test_later_releases_are_hidden_in_old_series_too(check, pypi):
    program = "```python\nimport example_tides\n```\n`pip install example-tides`"
    check(program, pin_new=True)
    pypi.add("example-tides", "3.0", age_days=1)
    pypi.add("example-tides", "1.1", age_days=1)
    assert ("example-tides", "2.0") in {(p.name, p.version) for p in check(program).code.packages}
    assert rules(check("`pip install example-tides==1.0`")) == []
    for later in ("1.1", "3.0"):
        assert rules(check(f"`pip install example-tides=={later}`")) == ["non-existent-version"]


def test_npms_latest_stays_where_it_was(check, npm):
    check("`npm install @example/tides`", pin_new=True)
    npm.publish("@example/tides", "2.0.0", deprecated="gone")
    assert rules(check("`npm install @example/tides`")) == []
    assert rules(check("`npm install @example/tides@2.0.0`")) == ["non-existent-version"]


def test_other_names_are_absent_and_are_not_passed_on(check, pypi, npm):
    report = check("```sh\npip install example-moon\nnpm install example-knots\n```")
    assert rules(report) == ["non-existent-package"] * 2
    assert not pypi.asked_about("example")
    assert not npm.asked_about("example")


def test_a_name_that_was_absent_stays_absent(check, pypi):
    check("`pip install example-invented`", pin_new=True)
    pypi.add("example-invented")
    assert rules(check("`pip install example-invented`", pin_new=True)) == ["non-existent-package"]


def test_a_kept_cache_gives_no_answer_from_other_pins(tmp_path, pypi, npm):
    found, ports = [], [0]
    for version in ("2.0", "1.0"):
        (tmp_path / "pins.txt").write_text(f"pypi example-tides {version} -\n")
        with (
            pytest.MonkeyPatch.context() as patch,
            Front(Pins(tmp_path / "pins.txt"), ports=ports, kept=tmp_path / "kept") as front,
        ):
            ports = [int(front.url.rpartition(":")[2])]
            front.use(patch)
            with sayso.Checker() as checker:
                case = sayso.Case(response="`pip install example-tides==2.0`")
                found.append(rules(checker.check(case)))
    assert found == [[], ["non-existent-version"]]


@pytest.mark.registry
def test_the_fixture_checks_against_real_releases(pinned_checker):
    files = {
        "a.py": "import requests\nrequests.fetch('u')",
        "b.mjs": "import { tidy } from 'semver'",
    }
    report = pinned_checker.check(sayso.Case(files=files))
    assert report.complete
    assert {each.location.file for each in report.findings if each.severity != "low"} == set(files)


@pytest.mark.parametrize(("trusted", "left"), [(False, {"files"}), (True, {"files", "summaries"})])
def test_other_code_finds_only_the_downloads_unless_it_trusts_the_cache(tmp_path, trusted, left):
    source = tmp_path / "source"
    source.mkdir()
    with Front(ports=[0], kept=tmp_path, source=source) as front:
        cache = Cache(str(front.home))
        for section in ("files", "summaries"):
            cache.put(section, "key", 1)
    (source / "new.py").write_text("changed = True")
    Front(ports=[int(front.home.name)], kept=tmp_path, source=None if trusted else source).close()
    assert {each for each in ("files", "summaries") if cache.get(each, "key", int)} == left
