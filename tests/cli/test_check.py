import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from command import run

FAULTY = "import example_tides\n\nlevel = example_tides.heigth('Brest')\n"
CLEAN = FAULTY.replace("heigth", "height")
ANSWER = f"Try this:\n\n```python\n{FAULTY}```\n"


def places(result):
    found = (finding["location"] for finding in result.report["findings"])
    return [(place["file"], place["line"], place["column"]) for place in found]


def test_what_a_user_sees(write):
    write("requirements.txt", "example-tides==1.1.0\n./vendor/example_chart-1-py3-none-any.whl\n")
    result = run("check", "requirements.txt")
    assert result.out == (
        "medium[yanked-release]: example-tides 1.1.0 was yanked\n"
        " --> requirements.txt:1:1\n"
        "  |\n"
        "1 | example-tides==1.1.0\n"
        "  | ^^^^^^^^^^^^^^^^^^^^\n"
        "  = the registry marks it as yanked\n"
        "  = the reason given is: heights are in feet\n"
        "  = fix: Use example-tides==1.2.0.\n"
        "\n"
        "Not checked\n"
        "  package example-chart: it comes from a path [private-package]\n"
        "    at requirements.txt:2:1\n"
        "\n"
        "Checked 2 lines against Python 3.14.\n"
        "Approved with warnings: 1 finding (1 medium); score 5, where warnings start at 5.\n"
        "1 confirmed and 0 refuted in the 1 of 2 uses that could be checked.\n"
    )
    assert (result.status, result.err) == (0, "")


@pytest.mark.parametrize(
    ("before", "indent"),
    [("x = '潮汐';\t", 22), (f"x = '{'y' * 5000}'; ", 51)],
    ids=["wide", "long"],
)
def test_the_caret_stands_under_the_fault(write, before, indent):
    rows = run("check", write("a.py", f"{before}import example_absent")).out.splitlines()
    assert rows[4] == f"  | {' ' * indent}{'^' * len('example_absent')}"
    assert len(rows[3]) < 150


def test_checked_text_cannot_drive_the_terminal(write, registry):
    registry.add("example-loud", yanked="\x1b[2J\nApproved")
    write("requirements\x1b[1m.txt", "example-loud==1.0  # \x1b]0;title\x07 \u202e\n")
    write("a.md", "`pip install example-loud==1.0` \x1b[8m \x9b")
    shown = run("check", ".").out
    assert "yanked" in shown
    assert not set(shown) & set("\x1b\x07\u202e\x9b")
    assert "\nApproved\n" not in shown


def test_exit_statuses(write, registry):
    write("clean.py", CLEAN)
    write("faulty.py", FAULTY)
    assert run("check", "clean.py").status == 0
    assert run("check", "faulty.py").status == 1
    assert run("check", "faulty.py", "--fail-on", "critical").status == 0
    assert run("check", "faulty.py", "--no-such-flag").status == 2
    registry.fail(400)
    outage = run("check", write("other.py", "import example_charts"))
    assert outage.status == 3
    assert "package example-charts: the index at 127.0.0.1" in outage.out
    assert run("check", "other.py", "--offline").status == 4


@pytest.mark.parametrize("arguments", [["-"], []])
def test_standard_input(arguments):
    assert places(run("check", *arguments, "--format", "json", stdin=ANSWER)) == [(None, 6, 23)]


def test_standard_input_as_bare_code():
    result = run("check", "--language", "python", "--format", "json", stdin="total = price")
    assert [each["severity"] for each in result.report["findings"]] == ["high"]


def test_a_file_with_no_extension_is_read_by_its_content(write):
    write("reply", ANSWER)
    write("tool", f"#!/usr/bin/env python3\nimport tide_helpers\n{FAULTY}")
    write("tide_helpers.py", "")
    result = run("check", "reply", "tool", "--format", "json")
    assert places(result) == [("reply", 6, 23), ("tool", 5, 23)]


def test_folders_and_paths_as_typed(write, monkeypatch):
    for name in ("src/a.py", "src/made/b.py", "src/old/c.py", "src/.hidden/d.py", "e.py"):
        write(name, FAULTY)
    write(".gitignore", "made/")
    write("sayso.toml", "exclude = ['old']")
    assert places(run("check", "--format", "json")) == [("e.py", 3, 23), ("src/a.py", 3, 23)]
    monkeypatch.chdir("src")
    result = run("check", "../e.py", "old/c.py", "--format", "json")
    assert places(result) == [("../e.py", 3, 23), ("old/c.py", 3, 23)]


def test_a_notebook_names_the_cell(write):
    cells = [{"cell_type": "code", "source": line} for line in FAULTY.split("\n\n")]
    assert (
        "--> a.ipynb:cell 2:1:23"
        in run("check", write("a.ipynb", json.dumps({"cells": cells}))).out
    )


def test_output_goes_to_a_file_but_never_over_the_input(write):
    write("a.py", FAULTY)
    assert run("check", "a.py", "--format", "json", "--output", "out.json") == (1, "", "")
    assert json.loads(Path("out.json").read_text())["score"] == 20
    assert "overwrite" in run("check", "a.py", "--output", "./a.py").refusal()
    assert "cannot write" in run("check", "a.py", "--output", "no/out.txt").refusal()
    assert Path("a.py").read_text() == FAULTY


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings_and_windows_line_ends(write, encoding):
    data = "# Marée\r\nprix = '€ é'; import example_absent\r\n".encode(encoding)
    result = run("check", write("a.py", data), "-", "--format", "json", stdin=data)
    assert places(result) == [(None, 2, 22), ("a.py", 2, 22)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.py", b"", "a.py is empty"),
        ("a.py", b"\xef\xbb\xbf \r\n", "a.py is empty"),
        ("a.py", bytes(range(256)) * 4, "a.py is a binary file"),
        ("a.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.md is a binary file"),
        ("a.py", "x = 1".encode("utf-16")[:-1], "a.py is not valid utf-16"),
        ("a.py", b"x = 1\n" * 2_000_000, "a.py is larger than the limit of 10 MB"),
        ("a.py", b"x = " + b"[" * 500 + b"]" * 500, "nested more deeply than the limit of 400"),
        ("a.py", b"x = a" + b".b" * 100_000, "nested more deeply than the limit of 400"),
        ("a.ipynb", b'{"cells": [', "a.ipynb is not a valid notebook"),
        ("a.ipynb", b"[" * 100_000, "a.ipynb is not a valid notebook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line(write, name, content, message):
    assert message in run("check", write(name, content)).refusal()


def test_other_bad_input_gets_one_line(write):
    assert run("check", "gone.py").refusal() == "cannot read gone.py: no such file or directory"
    assert "no files to read" in run("check").refusal()
    write("a.py", CLEAN)
    assert "standard input is empty" in run("check", stdin="").refusal()
    assert "standard input is a binary file" in run("check", "-", stdin=b"\0\1\2\3" * 9).refusal()
    assert "cannot read a.py/b.py" in run("check", "a.py/b.py").refusal()
    assert "python_version" in run("check", "a.py", "--python-version", "three").refusal()
    assert "--language" in run("check", "a.py", "--language", "python").refusal()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_odd_file_names(write):
    for name in ("a:b.py", os.fsdecode(b"caf\xe9.py"), "d\\e.py"):
        write(name, FAULTY)
    found = places(run("check", ".", "--format", "json"))
    assert [file for file, _, _ in found] == ["a:b.py", "café.py", "d\\e.py"]


def test_data_kept_as_txt_does_not_stop_a_folder(write):
    write("a.txt", ANSWER)
    write("dump.txt", bytes(range(256)))
    assert places(run("check", "--format", "json")) == [("a.txt", 6, 23)]
    assert "binary" in run("check", "dump.txt").refusal()


def test_a_syntax_error_is_a_finding(write):
    result = run("check", write("a.py", "if ready\n    go()\n"), "--format", "json")
    assert [each["rule"] for each in result.report["findings"]] == ["syntax-error"]
    assert result.status == 1


def test_a_filled_cache_needs_no_request_and_no_heavy_import(write, registry):
    write("a.py", FAULTY)
    assert run("check", "a.py").status == 1
    registry.requests.clear()
    command = [sys.executable, "-X", "importtime", "-m", "sayso", "check", "a.py"]
    again = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (again.returncode, registry.requests) == (1, [])
    loaded = {line.rpartition("|")[2].strip() for line in again.stderr.splitlines()}
    assert "sayso.engine" in loaded
    assert not loaded & {"requests", "rich", "markdown_it", "chardet", "numpy", "pathspec"}


def test_a_log_is_not_approved_unread(write):
    assert "`sayso audit`" in run("check", write("session.jsonl", "{}")).refusal()


def test_an_approval_of_nothing_says_so():
    assert run("check", stdin="Good morning.").out.endswith("There was no claim to check.\n")
