"""A damaged entry of the cache is fetched again, and changes no verdict."""

import shutil

import psutil
import pytest
from npm_registry import NpmServer
from sandbox_fixtures import publish, running_checker

import sayso
from sayso.core.cache import Cache

RIGHT = sayso.Case(files={"a.py": "import example_tides\n\nexample_tides.height('Dover')\n"})
WRONG = sayso.Case(files={"a.py": "import example_tides\n\nexample_tides.depth('Dover')\n"})


def decisions(*cases):
    with sayso.Checker() as checker:
        return [checker.check(case).decision for case in cases]


def in_place_of_a_folder(path):
    shutil.rmtree(path.parent)
    path.parent.write_bytes(b"junk")


@pytest.mark.parametrize(
    "damage", [lambda path: path.write_bytes(b""), lambda path: path.unlink(), in_place_of_a_folder]
)
def test_a_release_that_a_cached_plan_names(damage, own_home):
    assert decisions(RIGHT) == ["auto_approved"]
    for summaries in own_home.glob("cache/*/summaries"):
        shutil.rmtree(summaries)
    [module] = own_home.glob("cache/*/releases/*/example_tides/__init__.py")
    damage(module)
    assert decisions(RIGHT, WRONG) == ["auto_approved", "human_review_required"]


def test_a_value_that_still_decodes(own_home):
    cache = Cache(str(own_home))
    cache.put("names", "tides", ["height"])
    assert cache.get("names", "tides", list[str]) == ["height"]
    [entry] = cache.root.glob("names/*")
    entry.write_bytes(entry.read_bytes().replace(b"height", b"weight"))
    assert cache.get("names", "tides", list[str]) is None


def test_offline_a_damaged_release_is_unchecked_and_accuses_nothing(own_home):
    decisions(RIGHT)
    for file in own_home.glob("cache/*/*/**/*"):
        if (file.is_file() and file.suffix == ".py") or file.name == "wheel":
            file.write_bytes(b"")
    with sayso.Checker(offline=True) as checker:
        report = checker.check(RIGHT)
    assert report.findings == () and report.decision == "unverified"


def test_the_environment_of_a_run(tmp_path, registry):
    publish(registry, "example-gauge", {"example_gauge.py": "def read():\n    return 1\n"})
    case = sayso.Case(files={"main.py": "import example_gauge\n\nexample_gauge.read()\n"})
    for _ in range(2):
        with running_checker(tmp_path, registry) as checker:
            assert [run.outcome for run in checker.check(case).code.runs] == ["passed"]
        [module] = tmp_path.glob("home/cache/*/environments/*/lib/*/*/example_gauge.py")
        module.unlink()  # It may be a hard link into uv's own cache.
        module.write_bytes(b"")


@pytest.mark.registry
def test_the_typescript_compiler_damaged_and_then_killed(tmp_path, own_home, monkeypatch):
    case = sayso.Case(files={"a.js": "import fs from 'node:fs';\nfs.readFileSynk('a');\n"})
    with NpmServer(tmp_path) as server:
        server.use(monkeypatch)
        assert decisions(case) == ["human_review_required"]
        for pattern in ("compilers/*/lib/tsc", "npm-releases/*/node_modules/@types/node/fs.d.ts"):
            files = list(own_home.glob(f"cache/*/{pattern}"))
            assert files
            for file in files:
                file.write_bytes(b"")
        others = set(psutil.Process().children())
        with sayso.Checker() as checker:
            assert checker.check(case).decision == "human_review_required"
            [compiler] = set(psutil.Process().children()) - others
            compiler.kill()
            assert not checker.check(case).ok
            assert checker.check(case).decision == "human_review_required"
