import re
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from inspect import signature
from pathlib import Path

import pytest

import sayso


def test_the_public_names():
    """Each of these is kept for good, so adding one is a decision."""
    assert sayso.__all__ == [
        *("Case", "Checker", "Finding", "InputError", "Location", "Report", "SaysoError"),
        *("Source", "Unchecked", "__version__", "acheck", "check", "citation_prompt"),
    ]
    assert all(getattr(sayso, name) for name in sayso.__all__)
    methods = [name for name in vars(sayso.Checker) if not name.startswith("_")]
    assert sorted(methods) == ["acheck", "check", "check_many", "close", "explain"]
    assert list(signature(sayso.check).parameters) == ["response", "fields"]
    assert signature(sayso.acheck) == signature(sayso.check)
    assert list(signature(sayso.citation_prompt).parameters) == ["sources", "profile"]
    assert not hasattr(sayso, "Settings")


def test_one_call():
    code = "import sayso; print(sayso.check('`pip install example-absent`', id=7).to_json())"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60)
    assert '"case_id":"7"' in printed
    assert '"rule":"non-existent-package"' in printed


def test_a_report():
    answer = "Voilà:\n\n```python\nimport example_tides\né = example_tides.heigth('Brest')\n```\n"
    with sayso.Checker() as checker:
        report = checker.check(sayso.Case(id="a", response=answer))
    (finding,) = report.findings
    assert finding.location == sayso.Location(
        file=None,
        line=5,
        column=19,
        end_line=5,
        end_column=25,
        snippet="é = example_tides.heigth('Brest')",
    )
    assert (finding.type, finding.severity, finding.method) == (
        "non_existent_api",
        "high",
        "static",
    )
    assert finding.evidence
    assert "height" in finding.suggestion
    assert (report.case_id, report.ok, report.complete, report.score) == ("a", False, True, 20)
    assert report.reasons == ("score 20 is 15 or more",)
    assert [(each.name, each.version) for each in report.code.packages] == [
        ("example-tides", "2.0.0")
    ]
    assert uuid.UUID(report.id).version == uuid.UUID(finding.id).version == 7
    assert datetime.fromisoformat(report.created_at).tzinfo == UTC
    with pytest.raises(AttributeError):
        report.ok = True


def test_threads_share_a_checker():
    cases = [sayso.Case(files={"a.py": f"import math\nmath.wrong_{n}()\n"}) for n in range(12)]
    with sayso.Checker() as checker, ThreadPoolExecutor(4) as pool:
        reports = list(pool.map(checker.check, cases))
    named = [[finding.message.split()[0] for finding in report.findings] for report in reports]
    assert named == [[f"math.wrong_{n}"] for n in range(12)]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "nothing to check"),
        ({"response": " \n", "prompt": "Why?"}, "nothing to check"),
        ({"files": {"a.py": ""}}, "a.py is empty"),
        ({"response": "a\0b"}, "binary"),
        ({"response": "\ud83d"}, "surrogate"),
        ({"response": "x" * 11_000_000}, "limit of 10 MB"),
        ({"response": 3}, "expected `str | null`, got `int` in `response`"),
        ({"files": {"../a.py": "x = 1"}}, "inside the project"),
        ({"files": {"/a.py": "x = 1"}}, "inside the project"),
        ({"files": {"C:\\a.py": "x = 1"}}, "inside the project"),
        ({"files": {"a.py": "x = 1", "./a.py": "y = 1"}}, "given twice"),
        ({"files": {"a.py": "x = 1", "a.py/b.py": "y = 1"}}, "as a file and as a folder"),
        ({"response": "x", "options": {"profile": "strct"}}, "did you mean `strict`"),
        ({"response": "x", "options": {"home": "/"}}, "unknown field `home`"),
    ],
)
def test_a_case_that_cannot_be_checked(fields, message):
    with sayso.Checker() as checker, pytest.raises(sayso.InputError) as raised:
        checker.check(sayso.Case(**fields))
    assert message in str(raised.value)


def test_a_bad_case_leaves_the_others():
    with sayso.Checker() as checker:
        results = checker.check_many([sayso.Case(), sayso.Case(response="Hello."), "Hello."])
    assert list(map(type, results)) == [sayso.InputError, sayso.Report, sayso.InputError]


@pytest.mark.parametrize(
    ("fields", "unchecked"),
    [
        ({"response": "Paris is in France."}, ["1 claim"]),
        ({"response": "Run `pip install example-tides`."}, []),
        ({"files": {"requirements.txt": "example-tides"}}, []),
        ({"files": {"a.py": "def f(:"}}, ["a.py"]),
        ({"response": "puts 1", "language": "ruby"}, ["Ruby code"]),
    ],
)
def test_what_was_not_checked_is_listed(fields, unchecked):
    with sayso.Checker() as checker:
        report = checker.check(sayso.Case(**fields))
    assert [each.what for each in report.unchecked] == unchecked
    assert report.complete


def test_the_public_names_for_tests():
    from sayso import testing

    assert {name: list(signature(vars(testing)[name]).parameters) for name in testing.__all__} == {
        "assert_approved": ["report"],
        "assert_code_valid": ["answer", "language", "checker"],
        "assert_grounded": ["answer", "sources", "prompt", "checker"],
        "assert_references_valid": ["answer", "sources", "checker"],
    }
    page = (Path(__file__).parents[2] / "docs" / "integrations.md").read_text("utf-8")
    assert [name for name in testing.__all__ if f"`{name}(" not in page] == []


def test_the_public_names_of_the_guard():
    from sayso import guard

    assert guard.__all__ == [
        *("Alert", "Edit", "Guard", "Paused", "Refused", "Result", "Sanitised", "Scope"),
        *("Stopped", "Task"),
    ]
    offered = {
        kind.__name__: sorted(name for name in vars(kind) if not name.startswith("_"))
        for kind in (guard.Guard, guard.Task)
    }
    assert offered == {
        "Guard": ["close", "deduplicate", "result", "task", "verify"],
        "Task": [
            *("call", "change_prompt", "finish", "memory", "number", "objective", "observe"),
            *("read", "resume", "run", "screen", "state", "write"),
        ],
    }
    page = (Path(__file__).parents[2] / "docs" / "guard.md").read_text("utf-8")
    names = [*guard.__all__, *offered["Guard"], *offered["Task"]]
    assert [name for name in names if not re.search(rf"[`.]{name}\b", page)] == []
