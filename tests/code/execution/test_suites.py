"""A project's own build and tests, with the real test runners."""

import json
import re
import shutil

import pytest
from optional_dependencies import require_that
from sandbox_fixtures import reasons, running_checker, serious

import sayso
from sayso.code.rules.execution.failed_test import failed_test

pytestmark = pytest.mark.registry

CALC = """\
def divide(a, b):
    if b == 0:
        raise ValueError("no")
    return a / b


def first(xs):
    return xs[0]


def unused():
    return 1
"""
UNIT = """\
import pytest
from calc import divide, first


def test_dividing_by_zero_is_refused():
    with pytest.raises(ValueError):
        divide(1, 0)


def test_wrong():
    assert divide(4, 2) == 3


def test_first():
    assert first([]) is None


@pytest.mark.skip
def test_later():
    assert divide(1, 1)
"""
INTEGRATION = "def test_reads_sales():\n    assert open('sales.csv').read()\n"
JS_CALC = """\
function add(a, b) {
  return a + b;
}
function size(x) {
  return x.items.length;
}
function unused() {
  return 1;
}
"""
JS_TESTS = """
test("adds", () => { SAME(add(1, 2), 3); });
test("is wrong", () => { SAME(add(1, 2), 4); });
test("crashes", () => { SAME(size({}), 0); });
test.skip("later", () => { SAME(add(1, 1), 2); });
"""
EXPECT = "const SAME = (a, b) => expect(a).toBe(b);"
PROJECTS = {
    "node --test": (
        {"type": "module", "scripts": {"test": "node --test"}},
        "export { add, size };",
        'import test from "node:test"; import { strictEqual as SAME } from "node:assert"; '
        'import { add, size } from "./calc.js";',
    ),
    "vitest": (
        {"type": "module", "devDependencies": {"vitest": "3.2.4"}},
        "export { add, size };",
        'import { test, expect } from "vitest"; import { add, size } from "./calc.js"; ' + EXPECT,
    ),
    "jest": (
        {"devDependencies": {"jest": "29.7.0"}},
        "module.exports = { add, size };",
        f'const {{ add, size }} = require("./calc.js"); {EXPECT}',
    ),
}


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    with running_checker(tmp_path_factory.mktemp("suites")) as checker:
        yield lambda **fields: checker.check(sayso.Case(**fields))


def counts(run):
    return [(c.kind, c.passed, c.failed, c.skipped, c.unchecked) for c in run.tests]


def test_pytest_gives_counts_coverage_and_the_line_at_fault(check):
    files = {
        "calc.py": CALC,
        "tests/test_calc.py": UNIT,
        "tests/integration/test_io.py": INTEGRATION,
    }
    options = {"pytest.ini": "[pytest]\naddopts = --cov=calc\n"}
    report = check(files=files, context=options, criteria=["Dividing by zero is refused"])
    [suite] = [run for run in report.code.runs if run.kind == "tests"]
    assert counts(suite) == [("unit", 1, 2, 1, 0), ("integration", 0, 0, 0, 1)]
    assert suite.coverage == 7 / 8
    assert [(each.rule, each.location.file, each.location.line) for each in serious(report)] == [
        ("runtime-error", "calc.py", 8),
        ("failed-test", "tests/test_calc.py", 11),
    ]
    assert "sales.csv" in reasons(report)
    [traced] = report.code.requirements
    assert traced.status == "implemented"
    assert traced.tests == ("tests/test_calc.py::test_dividing_by_zero_is_refused",)
    assert [(at.file, at.line, at.end_line) for at in traced.code] == [("calc.py", 2, 3)]


def test_a_test_module_that_cannot_be_imported_fails(check):
    files = {"calc.py": "LIMIT = int('ten')\n", "test_calc.py": "import calc\n"}
    [found] = serious(check(files=files))
    assert (found.location.file, found.subtype) == ("calc.py", "data_compliance")


@pytest.mark.parametrize("file", [None, "notes/answer.md"])
def test_the_tests_in_an_answer_are_run(check, file):
    answer = (
        "```python\n# calc.py\ndef add(a, b):\n    return a - b\n```\n\n"
        "```python\nfrom calc import add\n\ndef test_add():\n    assert add(1, 2) == 3\n```\n"
    )
    [found] = serious(check(files={file: answer}) if file else check(response=answer))
    assert (found.rule, found.location.line) == ("failed-test", 11)


def test_the_examples_of_failed_test(check):
    cases = map(json.loads, re.findall(r"(?ms)^```json\n(.*?)^```", failed_test.docs))
    assert [[each.rule for each in serious(check(**case))] for case in cases] == [
        ["failed-test"],
        [],
    ]


@pytest.mark.parametrize(
    ("extra", "outcome"),
    [("", "passed"), ("keywords = 3", "failed"), ('readme = "ABSENT.md"', "unchecked")],
)
def test_a_wheel_is_built(check, extra, outcome):
    pyproject = (
        '[build-system]\nrequires = ["flit-core"]\nbuild-backend = "flit_core.buildapi"\n'
        f'[project]\nname = "calc"\nversion = "1"\ndescription = "Sums."\n{extra}\n'
    )
    report = check(files={"pyproject.toml": pyproject, "calc.py": CALC})
    assert [run.outcome for run in report.code.runs if run.kind == "build"] == [outcome]
    assert [each.rule for each in serious(report)] == ["failed-build"] * (outcome == "failed")


@pytest.mark.parametrize("runner", PROJECTS)
def test_javascript_runners(check, runner):
    require_that(None if shutil.which("npm") else "it is not installed", "npm")
    manifest, exports, imports = PROJECTS[runner]
    files = {"calc.js": JS_CALC + exports, "calc.test.js": imports + JS_TESTS}
    report = check(files=files, context={"package.json": json.dumps(manifest)})
    [suite] = report.code.runs
    assert (suite.name, counts(suite)) == (runner, [("unit", 1, 2, 1, 0)]), suite.stderr
    assert 0.5 < suite.coverage < 1
    found = [
        (each.rule, each.location.file) for each in serious(report) if each.method == "execution"
    ]
    assert found == [("runtime-error", "calc.js"), ("failed-test", "calc.test.js")]


def test_typescript_runs_with_a_package_from_npm(check):
    require_that(None if shutil.which("npm") else "it is not installed", "npm")
    code = 'import ms from "ms";\nenum U { Day = "1d" }\nconsole.log(await ms(U.Day));\n'
    code += 'JSON.parse("{");\n'
    manifest = json.dumps({"dependencies": {"ms": "2.1.3"}})
    report = check(files={"main.ts": code}, context={"package.json": manifest})
    assert report.code.runs[0].stdout == "86400000\n", report.code.runs[0].stderr
    assert [each.location.line for each in serious(report) if each.method == "execution"] == [4]


def test_a_change_is_run_with_the_tests_that_it_did_not_touch(check):
    report = check(
        files={"calc.py": "def double(n):\n    return n * n\n"},
        before={"calc.py": "def double(n):\n    return n + n\n"},
        context={"test_calc.py": "import calc\ndef test_double():\n    assert calc.double(3) == 6"},
    )
    assert [(each.rule, each.location.file) for each in serious(report)] == [
        ("failed-test", "test_calc.py")
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("test_a.py", "import time\n\ndef test_waits():\n    assert time.sleep(600)\n"),
        (
            "a.test.mjs",
            "import test from 'node:test';\n"
            "test('waits', () => new Promise(() => setInterval(() => {}, 100)));\n",
        ),
    ],
)
def test_a_test_that_never_finishes_is_a_finding(name, text, tmp_path):
    with running_checker(tmp_path, sandbox={"suite_seconds": 10}) as checker:
        report = checker.check(sayso.Case(files={name: text}))
    [found] = [each for each in report.findings if each.rule == "over-limit"]
    assert (found.location.file, "suite_seconds" in found.suggestion) == (name, True)
