import socket
import subprocess
import sys
import time

import pytest
from pypi_registry import Registry, environment_for

from sayso.core.errors import OfflineError, UnavailableError
from sayso.packages.pypi.addresses import configured_addresses


def later(monkeypatch, hours):
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + hours * 3600)


@pytest.mark.parametrize("html", [False, True])
def test_both_forms_of_page(registry, session, html):
    registry.html = html
    for version in ("1.10", "1.9", "2.0rc1", "1.9.post1"):
        registry.add("example-tides", version, requires_python=">=3.9")
    registry.add("example-tides", "1.2", yanked=True)
    registry.add("example-tides", "1.3", yanked="broken", sdist=True)
    registry.quarantine("example-malware")
    assert session.index.versions("Example_Tides") == ["1.9", "1.9.post1", "1.10"]
    releases = session.index.project("example-tides").releases
    assert (releases["1.3"][0].yanked, releases["1.9"][0].requires_python) == ("broken", ">=3.9")
    assert session.index.project("example-malware").quarantined
    assert session.index.project("example-absent") is None


def test_pypiserver(registry, start, monkeypatch):
    registry.add("example-tides", "1.0")
    registry.add("example-charts", "2.0", sdist=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = f"-m pypiserver run -i 127.0.0.1 -p {port} --disable-fallback".split()
    with subprocess.Popen([sys.executable, *command, registry.folder]) as server:
        try:
            for _ in range(300):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            for name, value in environment_for(f"http://127.0.0.1:{port}/simple").items():
                monkeypatch.setenv(name, value)
            assert start().index.project("example-absent") is None
            found = start().versions(imports="example_tides example_charts")
            assert found == {"example-tides": "1.0", "example-charts": "2.0"}
        finally:
            server.kill()


@pytest.mark.parametrize(
    "failure",
    [
        *(401, 403, 404, 429, 500, "hang"),
        lambda handler: handler.reply(200, b'<a href="/login">Sign in</a>'),
        lambda handler: handler.reply(200, b'{"error": "maintenance"}'),
    ],
)
def test_an_outage_neither_accuses_nor_is_remembered(registry, start, failure):
    registry.add("example-tides")
    registry.add("example-charts")
    session = start(timeout=0.5 if failure == "hang" else 5)
    session.index.project("example-charts")
    registry.fail(failure)
    during = session.resolve("example-tides example-absent", "example_tides")
    assert during.facts == []
    assert {(each.what, each.failed) for each in during.unchecked} == {
        ("package example-tides", True),
        ("package example-absent", True),
    }
    registry.recover()
    session.http.timeout = 5
    after = session.resolve("example-tides example-absent", "example_tides")
    assert [placed.fact.name for placed in after.facts] == ["example-absent"]
    assert (after.unchecked, len(after.environment.releases)) == ([], 1)


def test_serving_one_project_shows_health_without_a_root_page(registry, session):
    registry.add("example-tides")
    registry.fail(lambda h: h.reply(200, registry.page("example-tides")), "/example-tides/")
    registry.fail(404, "/simple/")
    assert [fact.name for fact in session.facts("example-absent example-tides")] == [
        "example-absent"
    ]


def test_a_well_known_name_is_never_absent(registry, session):
    registry.add("example-tides")
    resolution = session.resolve("numpy")
    assert (resolution.facts, [each.failed for each in resolution.unchecked]) == ([], [True])


def test_how_long_answers_last(registry, start, monkeypatch):
    registry.add("example-tides", "1.0")
    assert start().index.project("example-charts") is None
    assert start().index.versions("example-tides") == ["1.0"]
    registry.add("example-charts")
    registry.add("example-tides", "2.0")
    assert start().index.project("example-charts") is None
    later(monkeypatch, 2)
    with pytest.raises(OfflineError):
        start(offline=True).index.project("example-charts")
    assert start().index.project("example-charts")
    assert start().index.versions("example-tides") == ["1.0"]
    later(monkeypatch, 24)
    assert start(offline=True).index.versions("example-tides") == ["1.0"]
    assert start().index.versions("example-tides") == ["1.0", "2.0"]


def test_a_pin_newer_than_the_cached_page(registry, start):
    registry.add("example-tides", "1.0")
    session = start()
    session.index.project("example-tides")
    registry.add("example-tides", "2.0")
    offline = start(offline=True).resolve("example-tides==2.0")
    assert (offline.facts, [each.failed for each in offline.unchecked]) == ([], [False])
    assert session.facts("example-tides==2.0") == []
    assert session.versions("example-tides==2.0", "example_tides") == {"example-tides": "2.0"}


def test_indexes_do_not_share_answers(registry, start, tmp_path, monkeypatch):
    registry.add("example-tides", "1.0")
    assert start().versions(imports="example_tides") == {"example-tides": "1.0"}
    with Registry(tmp_path / "other") as other:
        other.add("example-tides", "2.0")
        other.use(monkeypatch)
        assert start().versions(imports="example_tides") == {"example-tides": "2.0"}


@pytest.mark.parametrize("netrc", [False, True])
def test_credentials(registry, start, monkeypatch, tmp_path, own_home, netrc):
    registry.add("example-tides")
    registry.login = "me:secret"
    if netrc:
        (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password secret\n")
        monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    else:
        registry.use(monkeypatch)
    assert start().versions(imports="example_tides") == {"example-tides": "1.0"}
    assert not any(b"secret" in f.read_bytes() for f in own_home.rglob("*") if f.is_file())


def test_an_extra_index_in_a_folder(registry, start, tmp_path, monkeypatch):
    registry.add("example-tides", "1.0")
    wheel = registry.folder / registry.add("example-tides", "2.0")["filename"]
    registry.projects["example-tides"].pop()
    folder = tmp_path / "local" / "example-tides"
    folder.mkdir(parents=True)
    wheel.rename(folder / wheel.name)
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", folder.parent.as_uri())
    assert start().index.versions("example-tides") == ["1.0", "2.0"]
    assert start().versions(imports="example_tides") == {"example-tides": "2.0"}


def test_an_extra_index_that_refuses_blocks_only_accusations(
    registry, start, tmp_path, monkeypatch
):
    registry.add("example-tides", "1.0")
    with Registry(tmp_path) as extra:
        extra.fail(403)
        monkeypatch.setenv("PIP_EXTRA_INDEX_URL", extra.url)
        assert start().versions("example-tides", "example_tides") == {"example-tides": "1.0"}
        resolution = start().resolve("example-tides==2.0 example-absent")
    assert (resolution.facts, len(resolution.unchecked)) == ([], 2)


def test_a_remote_page_cannot_name_a_local_file(registry, session):
    entry = registry.add("example-tides")
    entry["url"] = (registry.folder / entry["filename"]).as_uri()
    with pytest.raises(UnavailableError, match="not on the web"):
        session.index.project("example-tides")


def test_where_addresses_come_from(registry, monkeypatch, tmp_path, own_home):
    def write(path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    monkeypatch.chdir(tmp_path)
    write(tmp_path / "uv.toml", 'index-url = "http://project.test"')
    monkeypatch.setenv("PIP_INDEX_URL", "")
    assert configured_addresses().main is None

    monkeypatch.delenv("UV_NO_CONFIG")
    uv = '[[index]]\nurl = "http://uv.test"\ndefault = true\n[[index]]\nurl = "http://more.test"'
    write(own_home / "config/uv/uv.toml", uv)
    assert configured_addresses().main == "http://uv.test/"
    assert "http://more.test/" in configured_addresses().extra

    monkeypatch.delenv("PIP_CONFIG_FILE")
    monkeypatch.setenv("HOME", str(own_home))
    write(own_home / "config/pip/pip.conf", "[install]\nindex_url = http://user.test")
    assert configured_addresses().main == "http://user.test/"
    write(tmp_path / "named.conf", "[global]\nindex-url = http://named.test")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "named.conf"))
    assert configured_addresses().main == "http://named.test/"
    monkeypatch.setenv("UV_DEFAULT_INDEX", "corp=http://variable.test/simple")
    assert configured_addresses().main == "http://variable.test/simple/"


@pytest.mark.parametrize(
    "link",
    ["/files/{}", "../../files/{}#a", "../../files/x/../{}", "./../../files/{}", "//HOST/files/{}"],
)
def test_links_relative_to_the_page(registry, session, link):
    entry = registry.add("example-tides")
    host = registry.address.removeprefix("http://")
    entry["url"] = link.format(entry["filename"]).replace("HOST", host)
    assert session.versions(imports="example_tides") == {"example-tides": "1.0"}
