"""No approval without evidence: what a report counts, lists and decides."""

import json
import re
from pathlib import Path

import pytest
from command import run
from sample_answers import CHAT, CLEAN, INVENTED, SOURCE

import sayso
from sayso.catalog import unknowns_by_topic

HALF_KNOWN = "import json\n\ndef load(row):\n    return json.loads(row.text.strip())\n"


def listed(report):
    return [(e.code, at.line, at.end_line) for e in report.unchecked for at in e.locations]


def test_every_unknown_claim_is_listed_at_its_place():
    report = sayso.check(files={"a.py": HALF_KNOWN})
    assert report.decision == "auto_approved"
    assert json.loads(report.to_json())["coverage"] == {"confirmed": 3, "refuted": 0, "unknown": 3}
    assert report.code.coverage == report.coverage
    [entry] = report.unchecked
    assert (entry.what, entry.reason) == ("3 uses", "the type of `row` is not known")
    marked = [at.snippet[at.column - 1 : at.end_column - 1] for at in entry.locations]
    assert (entry.code, marked) == ("unknown-receiver", ["text", "strip", "("])


def test_a_fault_is_counted_once():
    coverage = sayso.check(INVENTED).coverage
    assert (coverage.refuted, coverage.unknown) == (1, 0)


@pytest.mark.parametrize(
    ("answer", "what", "code"),
    [
        ("```go\nfmt.Println(1)\n```", "Go code", "other-language"),
        ("```nim\necho 1\n```", "nim code", "other-language"),
        ("```yaml\nports: [80]\n```", "YAML code", "other-language"),
        ("```json\n[1]\n```", "JSON code", "other-language"),
        ("```dockerfile\nFROM scratch\n```", "the Dockerfile", "other-language"),
        ("```bash\ngit push --forse\n```", "shell commands", "shell-command"),
        ("```bash\nOUT=$(git push --forse)\n```", "shell commands", "shell-command"),
        ("Use:\n<pre><code>import os\nos.lunch()</code></pre>", "code in `<pre>`", "html-block"),
        ("```\ngit push --forse\n```", "code that names no language", "unknown-language"),
        ("```python\nframe.summarise\n```", "1 use", "unknown-receiver"),
        ("The moon is made of basalt.", "1 claim", "no-source"),
    ],
)
def test_what_is_not_checked_is_named_and_unverified(answer, what, code):
    report = sayso.check(answer)
    assert (report.decision, report.ok, report.complete) == ("unverified", False, True)
    assert (what, code) in [(each.what, each.code) for each in report.unchecked]
    assert report.coverage.unknown == len(listed(report))


def test_only_the_commands_that_install_nothing_are_unknown():
    report = sayso.check("```console\n$ pip install example-tides && make\nDone\n```")
    [entry] = report.unchecked
    assert [(at.line, at.column) for at in entry.locations] == [(2, 32)]
    assert (report.decision, report.coverage.confirmed) == ("auto_approved", 1)


def test_the_command_that_an_installer_runs_is_unknown():
    command = "uv run --with example-tides frobnicate --all"
    assert listed(sayso.check(f"```sh\n{command}\n```")) == [("shell-command", 2, 2)]
    assert listed(sayso.check("```sh\nuvx example-tides\n```")) == []
    for line, expected in [(command, [("shell-command", 1, 1)]), ("uvx example-tides", [])]:
        notebook = json.dumps({"cells": [{"cell_type": "code", "source": f"!{line}"}]})
        assert listed(sayso.check(files={"a.ipynb": notebook})) == expected


def test_a_pre_tag_that_is_only_spoken_of_is_no_claim():
    assert not sayso.check(f"Wrap it in `<pre>`.\n\n{CLEAN}").unchecked


def test_a_notebooks_shell_commands_are_unknown():
    cells = [{"cell_type": "code", "source": "!ls data\n%matplotlib inline\nprint(1)"}]
    report = sayso.check(files={"a.ipynb": json.dumps({"cells": cells})})
    assert listed(report) == [("shell-command", 1, 1)]


def test_a_sketch_is_unknown_from_end_to_end():
    report = sayso.check(
        "```python\nimport os\nfor each file in the folder:\n    os.lunch()\n  ...\n```"
    )
    assert ("does-not-parse", 2, 5) in listed(report)


@pytest.mark.parametrize("answer", [CHAT, "```python\ntotal = 1 + 2\n```"])
def test_an_answer_that_claims_nothing_is_approved(answer):
    report = sayso.check(answer)
    assert (report.decision, report.coverage.total, report.unchecked) == ("auto_approved", 0, ())


def test_an_empty_list_of_sources_counts_as_given():
    answer = f"{SOURCE}\n\n{CLEAN}"
    assert sayso.check(answer).decision == "auto_approved"
    assert sayso.check(answer, sources=[]).decision == "unverified"


def test_a_finding_outranks_it():
    assert sayso.check("```python\nprint(np.zeros(1))\n```").decision == "human_review_required"


def test_each_skipped_file_of_a_folder_is_counted(write):
    for name in ("a.c", "b.c", "index.html"):
        write(name, "text\n")
    result = run("check", ".", "--format", "json")
    files = [at["file"] for each in result.report["unchecked"] for at in each["locations"]]
    assert (result.status, sorted(files)) == (4, ["a.c", "b.c", "index.html"])


def test_a_package_that_is_not_cached_is_unknown_offline(write):
    write("a.py", "import example_tides\n\nexample_tides.heigth('Hull')\n")
    result = run("check", "a.py", "--offline", "--format", "json")
    assert (result.status, result.report["coverage"]["unknown"]) == (4, 3)
    assert {each["code"] for each in result.report["unchecked"]} == {"offline"}


def test_a_package_of_an_extra_index_is_counted():
    text = "--extra-index-url http://127.0.0.1:9/simple\nexample-private==1.0\n"
    report = sayso.check(files={"requirements.txt": text})
    assert (report.decision, listed(report)) == ("unverified", [("private-package", 2, 2)])


@pytest.mark.parametrize(("least", "status"), [("0.5", 0), ("0.51", 4)])
def test_min_coverage(write, least, status):
    result = run("check", write("a.py", HALF_KNOWN), "--min-coverage", least)
    assert result.status == status
    assert result.out.splitlines()[-1] == "No faults in the 3 of 6 uses that could be checked."


def test_a_large_project_fits_on_a_screen(write):
    functions = "".join(f"def f{n}(row{n}):\n    return row{n}.total()\n" for n in range(100))
    for number in range(50):
        write(f"m{number}.py", f"import json\n{functions}")
    lines = run("check", ".").out.splitlines()
    assert len(lines) < 10
    assert lines[-1] == "No faults in the 50 of 10,050 uses that could be checked."


def test_a_long_line_is_not_repeated_for_each_of_its_claims():
    report = sayso.check(files={"a.py": f"def f(row):\n    return [{'row.a, ' * 2000}]\n"})
    assert report.coverage.unknown == 2000
    assert len(report.to_json()) < 300_000


def test_codes_are_distinct_and_every_entry_gets_one():
    codes = [each.code for topic in unknowns_by_topic().values() for each in topic]
    assert len(codes) == len(set(codes))
    source = Path(sayso.__file__).parent
    makers = [p.name for p in source.rglob("*.py") if re.search(r"\bUnchecked\(", p.read_text())]
    assert sorted(makers) == ["claims.py", "report.py"]
