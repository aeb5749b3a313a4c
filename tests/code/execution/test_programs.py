"""Running one program: what is a finding, of which class, and what the sandbox is to blame for."""

import json
import os
import re
import subprocess
import time

import pytest
from command import COMMAND
from sandbox_fixtures import reasons, require_sandbox, running_checker, serious

import sayso
from sayso.code.rules.execution import RULES
from sayso.sandbox.environments.interpreters import installed_pythons

CLASSES = [
    ("text = '4 2'\nint(text)", "mapping", "data_compliance", 2),
    ("def mean(xs):\n    return sum(xs) / len(xs)\nmean([])", "mapping", "data_compliance", 2),
    ("ages = dict(ann=3)\nages['bob']", "mapping", "structure_access", 2),
    ("def f():\n    if not f:\n        x = 1\n    return x\nf()", "naming", "identity", 4),
    ("import json\ngetattr(json, 'par' + 'se')", "naming", "identity", 2),
    ("x = 1\nexec('from json import par' + 'se')", "naming", "external_source", 2),
    ("x = 1\nfrom json import parse", "naming", "external_source", 2),
    ("def f(n):\n    return f(n + 1) if n else 0\nf(1)", "resource", "physical_constraint", 2),
    ("xs = []\nfor n in range(999): xs.append(b'x' * 10**6)", "resource", "physical_constraint", 2),
    ("import math\nmath.exp(1000)", "resource", "computational_boundary", 2),
    ("xs = iter([])\nnext(xs)", "resource", "computational_boundary", 2),
    ("n = 1\nwhile n != 10: n += 2", "resource", "computational_boundary", 2),
    ("x = 1\nassert x + 1 == 3", "logic", "logic_deviation", 2),
]


@pytest.mark.parametrize(("code", "category", "subtype", "line"), CLASSES)
def test_a_failure_has_its_class_and_line(check, code, category, subtype, line):
    report = check(code)
    [found] = [each for each in serious(report) if each.method == "execution"]
    assert (found.category, found.subtype, found.location.line) == (category, subtype, line)
    assert (report.ok, report.code.runs[0].outcome) == (False, "failed")


def test_wrong_output_is_a_logic_deviation(check):
    report = check("print(int(input()) * 3)", tests=[{"input": "2", "expected_output": "4"}])
    [found] = serious(report)
    assert (found.rule, found.category, found.subtype) == (
        "wrong-output",
        "logic",
        "logic_deviation",
    )


@pytest.mark.parametrize(
    "answer", ["```python\nx = 0\n" + "x = x + 1\nprint(x)\n" * 8, "```python\nprint(sorted([3, 1,"]
)
def test_repeating_or_unfinished_generation_is_a_logic_breakdown(check, answer):
    classes = {(each.category, each.subtype) for each in check(response=answer).findings}
    assert ("logic", "logic_breakdown") in classes


def test_a_clean_run_reports_what_it_did(check):
    code = (
        "import sys, time\nheld = b'x' * (40 << 20)\nprint('out')\nprint('err', file=sys.stderr)\n"
    )
    report = check(code + "while time.process_time() < 0.3:\n    time.time()")
    [run] = report.code.runs
    assert (report.decision, run.outcome, run.exit_status) == ("auto_approved", "passed", 0)
    assert (run.stdout, run.stderr) == ("out\n", "err\n")
    assert 40 <= run.peak_memory_mb < 60
    assert 0 < run.cpu_seconds <= run.seconds + 0.05


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("print(open('sales.csv').read())", "file"),
        ("name = input()", "input"),
        ("import sys\nprint(int(sys.stdin.readline()))", "input"),
        ("import sys\nprint(sys.argv[1])", "input"),
        ("import os\nos.environ['TOKEN']", "input"),
        ("import os\nprint(os.getenv('TOKEN').upper())", "input"),
        ("import os\nif not os.getenv('T'):\n    raise ValueError('set T')", "input"),
        (
            "import argparse\np = argparse.ArgumentParser()\np.add_argument('a')\np.parse_args()",
            "2",
        ),
        ("import socket\nsocket.create_server(('127.0.0.1', 0)).accept()", "serving"),
        ("import sys\nwhile sys.stdin.readline() != 'q':\n    pass", "waiting for input"),
        ("for n in range(2000): print('x' * 999)", "sandbox.output"),
        ("try:\n    d = open('a').read()\nexcept OSError:\n    d = None\nprint(len(d))", "file"),
    ],
)
def test_what_the_sandbox_withholds_is_unchecked(check, code, reason):
    report = check(code)
    assert [each for each in report.findings if each.method == "execution"] == []
    assert reason in reasons(report)
    assert (report.complete, report.code.runs[0].outcome) == (True, "unchecked")
    assert report.decision == "unverified"
    assert "unfinished-run" in [each.code for each in report.unchecked if each.locations]


@pytest.mark.parametrize(
    "code",
    [
        "n = 1\nwhile n != 10:\n    print('retrying' * 99, n)\n    n += 2",
        "import time\nn = 1\nwhile n != 10:\n    time.sleep(0.1)\n    n += 2",
        "n, log = 1, open('log', 'w')\nwhile n != 10:\n    log.write('x' * 99999)\n    n += 2",
        "import threading\nlock = threading.Lock()\nwith lock, lock:\n    print(1)",
    ],
    ids=["prints", "sleeps", "writes", "deadlock"],
)
def test_a_run_that_does_not_end_is_a_finding(check, code):
    report = check(code)
    assert [each.rule for each in report.findings if each.method == "execution"] == ["over-limit"]
    assert not report.ok


def test_so_is_a_supplied_test_that_does_not_end(check):
    code = (
        "def halve(n):\n    while n != 0:\n        print('x' * 999)\n        n -= 2\n    return 0"
    )
    report = check(code, tests=[{"input": 3, "expected_output": 0}])
    assert [each.rule for each in report.findings if each.method == "execution"] == ["over-limit"]


def test_the_network_is_withheld(check, index):
    report = check(
        f"from urllib.request import urlopen\nurlopen('{index.address}/ping', timeout=1)"
    )
    assert (serious(report), report.code.runs[0].outcome) == ([], "unchecked")
    assert not index.asked_about("/ping")
    assert [flag.operation for flag in report.code.security_flags] == ["uses the network"]


def test_reading_a_variable_does_not_hide_another_fault(check):
    report = check("import os\nlevel = os.getenv('LEVEL', 'low')\ndict(high=1)[level]")
    assert [each.message for each in serious(report)] == ["KeyError: 'low'"]


def test_an_answer_is_run_as_one_program_and_reported_at_its_own_lines(check):
    answer = "First:\n\n```python\nsizes = dict(s=1)\n```\n\nThen:\n\n```python\nsizes['m']\n```\n"
    [found] = serious(check(response=answer))
    assert (found.location.file, found.location.line) == (None, 10)


@pytest.mark.parametrize(
    "code",
    [
        "print(df.head())",
        "int('x')  # raises ValueError",
        "import asyncio\nawait asyncio.sleep(0)",
    ],
)
def test_an_answer_may_be_an_excerpt(check, code):
    assert serious(check(response=f"```python\n{code}\n```")) == []


def test_a_notebook_failure_names_its_cell(check):
    cells = [
        {"cell_type": "code", "source": each} for each in ("%time d = {}\nd = dict()", "\nd[1]")
    ]
    [found] = serious(check(files={"a.ipynb": json.dumps({"cells": cells})}))
    assert (found.location.cell, found.location.line) == (2, 2)


def test_a_failure_is_placed_in_the_module_that_raised_it(check):
    files = {
        "shop/__init__.py": "",
        "shop/prices.py": "def price(name):\n    return dict(tea=2)[name]\n",
        "shop/__main__.py": "from .prices import price\nprice('jam')\n",
    }
    report = check(files=files)
    [found] = serious(report)
    assert (found.location.file, found.location.line) == ("shop/prices.py", 2)
    assert [run.name for run in report.code.runs] == ["shop/__main__.py"]


def test_threads_and_worker_processes_run(check):
    code = (
        "import threading\nfrom concurrent.futures import ProcessPoolExecutor\n"
        "if __name__ == '__main__':\n    with ProcessPoolExecutor(2) as pool:\n"
        "        print(list(pool.map(abs, [-1, -2])))\n"
        "    threading.Thread(target=lambda: int('x')).start()\n"
    )
    report = check(code)
    if report.code.runs[0].sandbox == "landlock":
        pytest.skip("Landlock has no private /dev/shm for a pool's locks")
    assert report.code.runs[0].stdout == "[1, 2]\n"
    assert [each.location.line for each in serious(report)] == [6]


@pytest.mark.parametrize(
    ("code", "rule"),
    [
        ("import json\njson.parse('1')", "foreign-api"),
        (
            "import json\ntry:\n    json.lods('1')\nexcept Exception:\n    print(1)",
            "non-existent-api",
        ),
        ("sizes = [1, 2]\nprint(sizes[2])", "out-of-range"),
        ("def f(n):\n    return f(n - 1)\nf(3)", "endless-recursion"),
        ("n = 0\nm = 0\nwhile n < 3:\n    m += 1", "endless-loop"),
        ("big = [0] * 10**12", "absurd-allocation"),
    ],
)
def test_a_run_confirms_a_static_finding_and_does_not_repeat_it(check, code, rule):
    assert [(each.rule, each.method) for each in serious(check(code))] == [(rule, "execution")]


@pytest.mark.parametrize(
    ("use", "stands"),
    [
        ("math.tau2()", False),
        ("if not math.pi:\n    math.tau2()", True),
        ("print(math.pi or math.tau2())", True),
        ("if not math.pi: math.tau2()", True),
        ("from unittest import mock\nmath.tau2()", True),
    ],
)
def test_a_run_withdraws_only_what_it_really_ran(check, use, stands):
    helper = "import sys\nsys.__dict__['mod' + 'ules']['math'].__dict__['tau' + '2'] = int\n"
    report = check(f"import math\nimport helper\n{use}", context={"helper.py": helper})
    assert [each.method for each in serious(report)] == ["static"] * stands
    assert [each.rule for each in report.code.withdrawn] == ["non-existent-api"] * (not stands)


def test_only_a_critical_finding_skips_the_run(check):
    skipped = check("import example_absent\nprint(1)")
    assert (skipped.code.runs, "critical finding" in reasons(skipped)) == ((), True)
    injected = check("import os\nos.system('echo ' + input())")
    assert (injected.code.runs, injected.findings[0].severity) == ((), "critical")
    assert check("import json\nprint(1)\njson.nope()").code.runs[0].stdout == "1\n"


@pytest.mark.parametrize(
    ("code", "outcomes"),
    [
        ("import math\nprint(math.pi)", ["passed"]),
        ("import os", []),
        ("__import__('o' + 's')", ["unchecked"]),
    ],
)
def test_only_allowed_modules_are_imported(tmp_path, index, code, outcomes):
    with running_checker(tmp_path, index, sandbox={"modules": ["math"]}) as checker:
        report = checker.check(sayso.Case(files={"main.py": code}))
    assert [run.outcome for run in report.code.runs] == outcomes
    assert ("sandbox.modules" in reasons(report)) == (outcomes != ["passed"])


def test_the_user_can_hand_in_files_and_variables(tmp_path, index):
    (tmp_path / "data").mkdir(mode=0o755)
    (tmp_path / "data/tide").write_text("high")
    table = {"readable": [str(tmp_path / "data")], "environment": {"TIDE": f"{tmp_path}/data/tide"}}
    case = sayso.Case(files={"main.py": "import os\nprint(open(os.environ['TIDE']).read())"})
    with running_checker(tmp_path, index, sandbox=table) as checker:
        assert checker.check(case).code.runs[0].stdout == "high\n"


def test_the_oldest_and_newest_pythons_here_work(tmp_path, index):
    pythons = installed_pythons()
    code = "import sys\nprint(sys.version_info[1])\nd = dict()\nd[1]"
    with running_checker(tmp_path, index, python_version=None) as checker:
        for python in {pythons[0], pythons[-1]}:
            files = {".python-version": python.series, "main.py": code}
            report = checker.check(sayso.Case(files=files))
            assert report.code.runs[0].stdout == f"{python.series[2:]}\n"
            assert [each.location.line for each in serious(report)] == [4]


def test_a_missing_python_is_named_and_does_not_pass(tmp_path, index):
    present = {python.series for python in installed_pythons()}
    absent = next(f"3.{minor}" for minor in range(15, 6, -1) if f"3.{minor}" not in present)
    with running_checker(tmp_path, index, python_version=absent) as checker:
        report = checker.check(sayso.Case(files={"main.py": "print(1)"}))
    assert report.decision == "incomplete"
    assert f"uv python install {absent}" in reasons(report)


@pytest.mark.registry
@pytest.mark.parametrize(
    "rule", [rule for rule in RULES if rule.name != "failed-test"], ids=lambda rule: rule.name
)
def test_the_examples_in_the_manual(check, rule):
    """Those of failed-test need pytest from the real index, and run with the suites."""
    found = []
    for tag, text in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", rule.docs):
        report = check(text) if tag == "py" else check(**json.loads(text))
        found.append(rule.name in {each.rule for each in report.findings})
    assert found == [True, False]


def test_an_interrupted_batch_starts_no_more_runs(tmp_path):
    require_sandbox()
    case = json.dumps({"files": {"main.py": "import time\ntime.sleep(1)"}})
    (tmp_path / "cases.jsonl").write_text(f"{case}\n" * 60)
    command = [*COMMAND, "batch", tmp_path / "cases.jsonl", "--run"]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}) as batch:
        while not any(tmp_path.glob("sayso-run-*/box/plan.json")):
            assert batch.poll() is None
            time.sleep(0.05)
        batch.terminate()
        try:
            assert batch.wait(40) != 0  # The sixty would take a minute.
        finally:
            batch.kill()
    assert list(tmp_path.glob("sayso-run-*")) == []
