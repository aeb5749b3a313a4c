import io
import os
import random
import subprocess
import sys
import tarfile
import time
import zipfile

import pytest

from sayso.packages import limits

NOISE = random.Random(0).randbytes(1_500_000)
LARGE = {
    "example_tides/__init__.py": "import os, example_moon.phase as p\n",
    "example_tides/_fast.cpython-313-x86_64-linux-gnu.so": NOISE,
    "example_tides/ports.py": "PORTS = []\n",
    "example_tides/tables.bin": NOISE,
}
RESOLVE = """
import os, sys
from sayso.core.cache import Cache
from sayso.core.http import Http
from sayso.packages.pypi.index import Index
index = Index(Http(30, False), Cache(os.environ["SAYSO_HOME"]))
file = index.project("example-tides").releases["1.0"][0]
release = index.store.unpack(index.store.listing("example-tides", "1.0", file))
sys.exit(release.read("example_tides/ports.py") != b"PORTS = []\\n")
"""


def tides(session):
    return session.releases(imports="example_tides")["example-tides"]


def refusal(session):
    resolution = session.resolve(imports="example_tides")
    assert (resolution.facts, resolution.environment.releases) == ([], ())
    [unchecked] = resolution.unchecked
    assert unchecked.failed
    return unchecked.reason


@pytest.mark.parametrize("html", [False, True])
@pytest.mark.parametrize("ranges", [False, True])
def test_only_python_files_travel_where_range_is_offered(registry, session, ranges, html):
    registry.ranges, registry.html = ranges, html
    registry.add("example-tides", files=LARGE)
    release = tides(session)
    assert release.read("example_tides/ports.py") == b"PORTS = []\n"
    assert release.imports == {"os", "example_moon"}
    assert not (release.root / "example_tides/tables.bin").exists()
    assert (session.http.bytes_received < 400_000) == ranges


def test_what_is_kept(registry, session):
    paths = """
        example_tides/__init__.py example_tides/py.typed example_tides/notes.txt
        example_tides/bare.abi3.so example_tides/described.pyd example_tides/described.pyi
        example_tides/both.py example_tides/both.cpython-313-darwin.so
        example_tides/native/__init__.cpython-313-darwin.so example_tides/tests/unit/test_a.py
        example_tides/data/sea/2020-01-01/service-2.json.gz example_tides.libs/libz.so
        example_tides-1.0.data/purelib/example_moon.py example_tides-1.0.data/scripts/run.py
        tests/__init__.py
    """
    registry.add("example-tides", files=dict.fromkeys(paths.split(), ""), docs_url="https://d.test")
    release = tides(session)
    inside = "__init__.py bare.pyi described.pyi both.py native/__init__.pyi tests/__init__.pyi"
    assert release.paths == {"example_moon.py", *(f"example_tides/{p}" for p in inside.split())}
    assert release.opaque == {f"example_tides.{name}" for name in ("bare", "native", "tests")}
    compiled = ("bare", "described", "both", "native")
    assert release.compiled == {f"example_tides.{name}" for name in compiled}
    assert release.provides == {"example_tides", "example_moon"}
    assert b"__getattr__" in release.read("example_tides/bare.pyi")
    assert (release.root / "example_tides/data/sea/2020-01-01/service-2.json.gz").exists()
    assert release.docs_url == "https://d.test"


@pytest.mark.parametrize(
    ("folder", "others"),
    [
        ("example_tides", {"setup.py": "raise SystemExit", "tools/__init__.py": ""}),
        ("src/example_tides", {"tests/__init__.py": ""}),
        ("lib/example_tides", {}),
        ("code/example_tides", {"setup.py": "setup(package_dir={'': 'code'})"}),
        ("code/example_tides", {"setup.cfg": "[options]\npackage_dir =\n    = code\n"}),
        ("py3/example_tides", {"py3/x.egg-info/top_level.txt": "example_tides\n"}),
        ("source", {"setup.py": "setup(package_dir={'example_tides': 'source'})"}),
    ],
)
def test_an_sdist_is_read_without_building(registry, session, folder, others):
    files = {f"{folder}/__init__.py": "A = 1", f"{folder}/fast.pyx": "", **others}
    registry.add("example-tides", files=files, sdist=True)
    release = tides(session)
    assert release.paths == {"example_tides/__init__.py", "example_tides/fast.pyi"}
    assert release.read("example_tides/__init__.py") == b"A = 1"


def test_an_old_sdist_gives_its_dependencies_in_egg_info(registry, session):
    files = {
        "example_tides.py": "import example_moon, example_charts",
        "x.egg-info/requires.txt": "example-moon>=1\n\n[plot]\nexample-charts\n",
    }
    registry.add("example-tides", files=files, sdist=True)
    registry.add("example-moon")
    registry.add("example-charts")
    assert set(session.releases(imports="example_tides")) == {"example-tides", "example-moon"}


@pytest.mark.parametrize("sdist", [False, True])
@pytest.mark.parametrize("path", ["../../out.py", "example_tides/../../out.py", "a\\..\\..\\b.py"])
def test_paths_that_escape(registry, session, own_home, path, sdist):
    registry.add("example-tides", files={"example_tides/__init__.py": "", path: ""}, sdist=sdist)
    assert "leads out" in refusal(session)
    assert list(own_home.rglob("out.py")) == []


def test_links_are_not_followed(registry, session, tmp_path):
    (tmp_path / "private").write_text("PRIVATE = 1")
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        link = tarfile.TarInfo("example-tides-1.0/example_tides.py")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "private")
        tar.addfile(link)
    registry.add("example-tides", content=buffer.getvalue(), sdist=True)
    assert b"PRIVATE" not in tides(session).read("example_tides.py")


@pytest.mark.parametrize("sdist", [False, True])
@pytest.mark.parametrize("limit", ["DOWNLOAD_BYTES", "MEMBERS", "UNPACKED_BYTES", "FILE_BYTES"])
def test_limits(registry, session, monkeypatch, limit, sdist):
    monkeypatch.setattr(limits, limit, 5000 if limit == "FILE_BYTES" else 1)
    registry.add("example-tides", files={"example_tides.py": "#" * 10_000}, sdist=sdist)
    assert "over the limit" in refusal(session)


def test_a_file_that_understates_its_size(registry, session):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as wheel:
        wheel.writestr("example_tides.py", "#" * 5_000_000)
        wheel.getinfo("example_tides.py").file_size = 10
    registry.add("example-tides", content=buffer.getvalue())
    assert "damaged" in refusal(session)


@pytest.mark.parametrize("sdist", [False, True])
def test_an_archive_that_is_not_one(registry, session, sdist):
    registry.add("example-tides", content=b"<html>Not found</html>", sdist=sdist)
    assert "damaged" in refusal(session)


def test_a_wrong_hash(registry, session):
    registry.add("example-tides")["hashes"]["sha256"] = "0" * 64
    assert "hash" in refusal(session)


def test_a_failed_download_is_tried_again(registry, session):
    registry.add("example-tides", files=LARGE)
    registry.fail(503, "/files/")
    assert "503" in refusal(session)
    registry.recover()
    assert tides(session).version == "1.0"


@pytest.mark.parametrize("section", ["", "releases", "archives", "listings", "projects"])
def test_a_corrupt_cache_is_refilled(registry, start, section):
    registry.add("example-tides", files={"example_tides.py": "A = 1"})
    session = start()
    root = tides(session).root
    for file in (session.cache.root / section).rglob("*"):
        if file.is_file():
            file.write_bytes(b"\xc1 junk")
    (root / "example_tides.py").unlink()
    release = start().releases("example-tides", "example_tides")["example-tides"]
    assert release.read("example_tides.py") == b"A = 1"


def test_a_cache_pruned_under_a_running_process(registry, session):
    registry.add("example-tides", files={"example_tides.py": "A = 1"})
    tides(session)
    session.cache.prune(0)
    assert tides(session).read("example_tides.py") == b"A = 1"


def test_browsing_fetches_only_what_is_read(registry, start):
    registry.add("example-tides", files=LARGE)
    session = start()
    tree = session.index.browse("example-tides", "1.0")
    assert "example_tides/_fast.pyi" in tree.paths
    before = session.http.bytes_received
    assert tree.read("example_tides/ports.py") == b"PORTS = []\n"
    assert 0 < session.http.bytes_received - before < 200
    again = start(offline=True).index.browse("example-tides", "1.0")
    assert again.read("example_tides/ports.py") == b"PORTS = []\n"


def test_processes_share_a_cache(registry, own_home):
    registry.add("example-tides", files=LARGE)
    processes = [subprocess.Popen([sys.executable, "-c", RESOLVE]) for _ in range(4)]
    assert [process.wait(120) for process in processes] == [0] * 4
    assert len(list(own_home.glob("cache/*/releases/*"))) == 1


def test_a_kill_leaves_no_half_release(registry, start, own_home):
    entry = registry.add("example-tides", files=LARGE)
    start().index.browse("example-tides", "1.0")
    content = (registry.folder / entry["filename"]).read_bytes()

    def only_the_first_file(handler):
        if handler.headers["Range"].startswith("bytes=0-"):
            handler.send_file(content, ranges=True)
        else:
            registry.closing.wait(60)

    registry.fail(only_the_first_file, "/files/")
    with subprocess.Popen([sys.executable, "-c", RESOLVE], env=os.environ) as process:
        deadline = time.monotonic() + 25
        while not (begun := list(own_home.rglob("__init__.py"))) and time.monotonic() < deadline:
            time.sleep(0.02)
        process.kill()
    assert begun
    assert list(own_home.glob("cache/*/releases/*")) == []
    registry.recover()
    assert tides(start()).read("example_tides/ports.py") == b"PORTS = []\n"
