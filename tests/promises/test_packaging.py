"""scripts/try_install.py tries the extras, the git address and other Pythons too."""

import subprocess
import sys
import zipfile

import pytest
from docs_parser import ROOT


@pytest.mark.registry
def test_the_wheel_holds_every_file_and_works_by_itself(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    from try_install import Install, base, built_wheel

    wheel = built_wheel(ROOT, tmp_path)
    source = ROOT / "src"
    files = (path for path in source.rglob("*") if path.is_file() and path.suffix != ".pyc")
    with zipfile.ZipFile(wheel) as archive:
        assert {path.relative_to(source).as_posix() for path in files} <= set(archive.namelist())
    base(Install(tmp_path, sys.executable, str(wheel)))


@pytest.mark.parametrize("subcommand", [[], ["check"]])
def test_help_loads_nothing_heavy(subcommand):
    command = [sys.executable, "-X", "importtime", "-m", "sayso", *subcommand, "--help"]
    timings = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in timings.splitlines()}
    assert ("click" in loaded) == bool(subcommand)
    assert loaded.isdisjoint({"sayso.engine", "msgspec", "requests", "rich", "jinja2", "asyncio"})
