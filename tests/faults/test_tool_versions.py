"""Another version of ty or ruff names its rules differently, so its silence is no pass."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import sayso
from sayso.code.tools.versions import SUPPORTED

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
CASE = sayso.Case(files={"a.py": "import json\n\nprint(json.loads('1'))\n"})


@pytest.fixture
def registry():
    """pip keeps the machine's own index here."""


@pytest.mark.parametrize("tool", SUPPORTED)
def test_the_supported_version_is_the_one_that_is_installed_with_sayso(tool):
    [pin] = [
        each
        for each in PROJECT["project"]["dependencies"]
        if each.startswith((f"{tool}=", f"{tool}~"))
    ]
    assert f"{pin[len(tool) + 2 :]}.".startswith(f"{SUPPORTED[tool]}.")


@pytest.mark.registry
@pytest.mark.parametrize(
    ("tool", "version", "module"),
    [
        ("ty", "0.0.60", "languages.python.ty.server"),
        ("ruff", "0.11.0", "languages.python.analyses.ruff"),
    ],
)
def test_another_version_makes_the_report_incomplete(tool, version, module, tmp_path, monkeypatch):
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", tmp_path]
    subprocess.run([*install, f"{tool}=={version}"], check=True)
    monkeypatch.setattr(f"sayso.code.{module}._executable", lambda: str(tmp_path / "bin" / tool))
    with sayso.Checker() as checker:
        report = checker.check(CASE)
    assert report.decision == "incomplete"
    [reason] = [each.reason for each in report.unchecked if each.failed]
    assert reason.startswith(f"{tool} {version} is installed, but sayso needs {SUPPORTED[tool]};")
