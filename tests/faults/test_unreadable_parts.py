"""One part that cannot be read is listed, and the rest is still checked."""

import json
import os

import pytest
from command import run
from sample_answers import CLEAN, INJECTION
from sandbox_fixtures import require_sandbox

import sayso

DEEP = [
    "print(" * 250,
    "print(" * 250 + ")" * 250,
    "x = 1" + " + 1" * 500,
    "x = " + "-" * 9000 + "1",
]
FAULTY = "import os\n\nos.system('ls ' + input())\n"
SOUND = "import json\n\nprint(json.loads('[]'))\n"
BAD_FILES = {
    "binary.py": (bytes(range(256)), "it is a binary file"),
    "binary.ts": (bytes(range(256)), "it is a binary file"),
    "package.json": (bytes(range(256)), "it is a binary file"),
    "go.mod": (bytes(range(256)), "it is a binary file"),
    "requirements.txt": (bytes(range(256)), "it is a binary file"),
    "undecodable.md": ("x = 1".encode("utf-16")[:-1], "it is not valid utf-16"),
    "large.py": (b"x = 1\n" * 2_000_000, "it is larger than the limit of 10 MB"),
    "deep.py": (DEEP[1], "it is nested more deeply than the limit of 400"),
    "setup.py": (DEEP[1], "it is nested more deeply than the limit of 400"),
    "cut.ipynb": ('{"cells": [', "it is not a valid notebook"),
}


def checked(**fields):
    with sayso.Checker() as checker:
        return checker.check(sayso.Case(**fields))


def rules(report):
    return [each.rule for each in report.findings if each.severity not in ("low", "info")]


def unreadable(report):
    [entry] = (each for each in report.unchecked if each.code == "unreadable")
    return entry


@pytest.mark.parametrize("tag", ["python", ""])
@pytest.mark.parametrize("deep", DEEP, ids=range(len(DEEP)))
def test_a_deep_block_hides_no_other_and_is_never_approved(deep, tag):
    block = f"\n\n```{tag}\n{deep}\n```\n"
    assert rules(checked(response=INJECTION + block)) == ["shell-injection"]
    report = checked(response=CLEAN + block)
    assert (report.decision, rules(report)) == ("incomplete", [])
    assert "limit of 400 levels" in unreadable(report).reason
    assert [place.line for place in unreadable(report).locations] == [8]


def test_fenced_blocks_stay_apart_when_a_language_is_given():
    answer = f"{INJECTION}\n\n```python\n{DEEP[0]}\n```\n"
    assert rules(checked(response=answer, language="python")) == ["shell-injection"]


def test_a_deep_block_still_defines_its_names():
    answer = f"```python\ntotal = {DEEP[1]}\n```\n\n```python\nprint(total)\n```\n"
    assert checked(response=answer).findings == ()


def test_a_deep_cell_hides_no_other():
    cells = [{"cell_type": "code", "source": source} for source in (DEEP[1], FAULTY)]
    report = checked(files={"a.ipynb": json.dumps({"cells": cells})})
    assert rules(report) == ["shell-injection"]
    assert unreadable(report).what == "cell 1 of a.ipynb"


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_in_a_folder_is_listed_with_its_cause(write, name):
    content, cause = BAD_FILES[name]
    write(f"d/{name}", content)
    write("d/good.py", SOUND)
    done = run("check", "d", "--format", "json")
    [entry] = done.report["unchecked"]
    assert (done.status, done.report["findings"]) == (3, [])
    assert (entry["code"], entry["locations"][0]["file"]) == ("unreadable", f"d/{name}")
    assert entry["reason"].startswith(cause)
    assert done.report["coverage"]["confirmed"]


def test_one_of_several_named_files(write):
    done = run("check", write("a.py", FAULTY), write("b.py", bytes(range(256))), "--format", "json")
    assert [each["rule"] for each in done.report["findings"]] == ["shell-injection"]
    assert "b.py" in [each["what"] for each in done.report["unchecked"]]
    assert "no such file" in run("check", "a.py", "gone.py").refusal()


@pytest.mark.parametrize("text", ["\0", "\ud83d", DEEP[1]], ids=["binary", "surrogate", "deep"])
def test_what_imports_an_unreadable_file_is_not_accused(text):
    report = checked(files={"helper.py": text, "a.py": "import helper\n\nhelper.go()\n"})
    assert (report.decision, report.findings) == ("incomplete", ())
    assert unreadable(report).what == "helper.py"


def test_no_program_is_run_without_its_unreadable_module(write):
    require_sandbox()
    write("d/helper.py", bytes(range(256)))
    write("d/a.py", "import helper\n\nhelper.go()\n")
    done = run("check", "d", "--run", "--format", "json")
    assert (done.status, done.report["findings"]) == (3, [])
    assert "not-run" in [each["code"] for each in done.report["unchecked"]]


def test_no_index_is_made_from_part_of_a_corpus(write):
    write("helper.py", bytes(range(256)))
    assert "helper.py: it is a binary file" in run("index", ".").refusal()


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() == 0, reason="needs a closed folder")
def test_a_folder_that_cannot_be_listed(write, tmp_path):
    write("d/a.py", SOUND)
    (tmp_path / "d/closed").mkdir(0o000)
    done = run("check", "d", "--format", "json")
    (tmp_path / "d/closed").chmod(0o700)
    assert done.status == 3
    assert done.report["unchecked"][0]["reason"] == "cannot list it: permission denied"
