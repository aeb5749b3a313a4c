"""No output takes the place of a file that the command reads."""

import subprocess
from pathlib import Path

import pytest
from command import COMMAND, run
from optional_dependencies import require

PROGRAM = "import helper\n\nprint(helper.ANSWER)\n"


@pytest.fixture(autouse=True)
def project(write):
    write("d/a.py", PROGRAM)
    write("d/b.c", "int main(void) { return 0; }\n")
    write("d/helper.py", "ANSWER = 42\n")
    write("d/requirements.txt", "example-tides\n")
    write("sources/roof.txt", "The roof cost $4,000.\n")
    write("issue.md", "## Acceptance criteria\n\n- It prints the answer.\n")
    write("sayso.toml", "min_coverage = 0\n")


def assert_spared(name, *words, output=None):
    before = Path(name).read_bytes()
    assert "would overwrite the input" in run(*words, "--output", output or name).refusal()
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("check d", "d/a.py"),
        ("check d", "d/b.c"),
        ("check d/a.py", "d/helper.py"),
        ("check d/a.py", "d/requirements.txt"),
        ("check d --source sources", "sources/roof.txt"),
        ("check d --issue issue.md", "issue.md"),
        ("fix d/a.py", "d/helper.py"),
        ("fix d/a.py --source sources", "sources/roof.txt"),
        ("generate Greet --model gpt-4o --source sources", "sources/roof.txt"),
        ("audit log.json", "log.json"),
        ("batch cases.jsonl", "cases.jsonl"),
        ("benchmark evaluate cases --data cases.jsonl", "cases.jsonl"),
        ("index clean.py", "clean.py"),
    ],
)
def test_inputs_are_spared(words, name, model):
    assert_spared(name, *words.split())
    assert model.requests == []


@pytest.mark.parametrize(
    "command",
    ["check", "audit", "fix", "generate", "batch", "benchmark", "report", "export", "index"],
)
def test_settings_are_spared(command, arguments):
    assert_spared("sayso.toml", *arguments(command))


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_links_are_spared(link):
    link(Path("out.json"), Path("d/a.py").resolve())
    assert_spared("d/a.py", "check", "d", output="out.json")


@pytest.mark.parametrize("words", ["report", "export", "check clean.py --record"])
def test_the_history_is_spared(words, monkeypatch):
    require("sqlalchemy")
    monkeypatch.setenv("SAYSO_DATABASE_URL", f"sqlite:///{Path('history.db').resolve()}")
    assert run("check", "clean.py", "--record").status == 0
    assert_spared("history.db", *words.split())


def test_a_batch_spares_the_index_that_it_has_yet_to_read(monkeypatch):
    monkeypatch.setenv("SAYSO_API_INDEX", "index.json")
    for _ in range(2):
        assert run("index", "clean.py", "--output", "index.json").status == 0
    assert_spared("index.json", "batch", "cases.jsonl")


def test_redirected_input_is_spared():
    with Path("d/a.py").open() as given:
        words = [*COMMAND, "check", "-", "--output", "d/a.py"]
        assert subprocess.run(words, stdin=given, capture_output=True, check=False).returncode == 2
    assert Path("d/a.py").read_text() == PROGRAM


@pytest.mark.parametrize("words", ["check d --format json", "batch cases.jsonl"])
def test_an_earlier_report_is_replaced(words, write):
    for _ in range(2):
        assert run(*words.split(), "--output", "d/report.json").status == 0
    assert '"decision"' in Path("d/report.json").read_text()
