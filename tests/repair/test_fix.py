"""`sayso fix`, as a user runs it."""

import json
import subprocess
from pathlib import Path

import pytest
from citation_fixtures import BUOYS, MOORINGS, TITLE, listed
from command import run

import sayso
from sayso.core.report import Edit
from sayso.repair.edits import apply_edits
from sayso.repair.fixing import repair

RIGHT = f"Núñez A, van der Berg JP. {TITLE}. Journal of Coastal Research. 2019;4:1-9. PMID: 1001"
APA = f"Núñez, A., & van der Berg, J. P. (2019). {TITLE}. *Journal of Coastal Research*, 4."
LINKED = f"[{TITLE}](https://doi.org/10.5555/tide.1)"
SEARCH = "https://scholar.google.com/scholar?q=tidal+drift"


def repaired(text):
    with sayso.Checker(detector="fast") as checker:
        return repair(checker, sayso.Case(response=text, sources=[BUOYS, MOORINGS]), None)


@pytest.mark.parametrize(
    ("right", "old", "new"),
    [
        (RIGHT, "2019", "2011"),
        (RIGHT, "1001", "1002"),
        (RIGHT, "1001", "999999999"),
        (RIGHT, "Núñez A", "Baker T"),
        (RIGHT, "van der Berg JP", "Baker T"),
        (RIGHT, "Journal of Coastal Research. 2019", "Lancet. 2003"),
        (APA, "Núñez, A.", "Baker, T. R."),
        (APA, "Journal of Coastal Research", "Nature"),
        (LINKED, "https://doi.org/10.5555/tide.1", SEARCH),
        (f"{TITLE}. [10.5555/tide.1](https://doi.org/10.5555/tide.1)", "tide.1", "wave.2"),
    ],
)
def test_a_certain_value_is_put_right(right, old, new):
    result = repaired("See [1]." + listed(right.replace(old, new)))
    assert result.text == "See [1]." + listed(right)
    assert (len(result.fixed), result.report.findings) == (1, ())


@pytest.mark.parametrize(
    "answer",
    [
        listed("Baker T. Nesting habits of cliff swallows. Ibis. 2019;4:1. PMID: 1001"),
        "See https://www.google.com/search?q=harbours",
        "See (Núñez et al., 2011).",
        "See PMID 7.",
    ],
)
def test_a_doubtful_one_is_left(answer):
    result = repaired(answer)
    assert (result.text, result.fixed, len(result.report.findings)) == (answer, [], 1)


def test_edits_that_touch_do_not_both_go_in():
    def finding(*spans):
        place = sayso.Location(file=None, line=1, column=1, end_line=1, end_column=1, snippet="")
        edits = [Edit(line=2, column=a, end_line=2, end_column=b, text="_") for a, b in spans]
        about = {"rule": "r", "type": "t", "severity": "low", "confidence": 1, "method": "static"}
        return sayso.Finding(**about, message="", location=place, edits=tuple(edits))

    first, second, third = finding((1, 3)), finding((2, 4), (8, 9)), finding((6, 7))
    assert apply_edits("é\r\nabcdefgh", [first, second, third]) == ("é\r\n_cde_gh", [first, third])


def fix(write, file, *flags):
    evidence = write("evidence.json", json.dumps([BUOYS]))
    return run("fix", file, "--source", evidence, "--detector", "fast", *flags)


def test_without_write_it_prints_a_patch(write):
    wrong = listed(RIGHT.replace("2019", "2011")).rstrip()
    done = fix(write, write("answer.md", wrong))
    assert (done.status, Path("answer.md").read_text("utf-8")) == (0, wrong)
    assert "--write would fix 1 finding in answer.md" in done.err
    subprocess.run(["git", "apply", "-p0"], input=done.out.encode(), check=True)
    assert Path("answer.md").read_text("utf-8") == listed(RIGHT).rstrip()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_write_keeps_all_else_as_it_was(write, encoding):
    right = ("Voilà [1], and [2]." + listed(RIGHT)).replace("\n", "\r\n")
    path = Path(write("answer.md", right.replace("2019", "2011").encode(encoding)))
    path.chmod(0o640)
    done = fix(write, path, "--write")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (right.encode(encoding), 0o640)
    assert done.status == 1
    assert "remains: line 1, dangling-marker" in done.err


def test_a_bibliography_is_fixed_too(write):
    entry = (
        f"@article{{nunez2011,\n title = {{{TITLE}}},\n year = {{2019}},\n pmid = {{1001}}\n}}\n"
    )
    fix(write, write("refs.bib", entry.replace("{2019}", "{2011}")), "--write")
    assert Path("refs.bib").read_text("utf-8") == entry


def test_nothing_to_fix_and_bad_input(write):
    done = fix(write, write("answer.md", listed(RIGHT)), "--write")
    assert (done.status, done.out) == (0, "")
    assert "is a folder" in run("fix", ".").refusal()
    assert "cannot read absent.md" in run("fix", "absent.md").refusal()
