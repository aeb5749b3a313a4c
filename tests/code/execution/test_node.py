"""JavaScript goes through the same sandbox and the same judgement."""

import shutil

import pytest
from optional_dependencies import require_that
from sandbox_fixtures import reasons

from sayso.sandbox.environments.node import is_from_registry

pytestmark = pytest.mark.registry  # The static check fetches the TypeScript compiler.


@pytest.fixture(autouse=True)
def node():
    require_that(None if shutil.which("node") else "it is not installed", "Node")


def executed(report):
    return [each for each in report.findings if each.method == "execution"]


@pytest.mark.parametrize(
    ("name", "code", "subtype", "line"),
    [
        ("a.js", "const user = JSON.parse('{}');\nuser.address.city;", "structure_access", 2),
        ("a.mjs", "const user = JSON.parse('{}');\nawait user.save();", "identity", 2),
        ("a.js", "async function f() {\n  BigInt(1.5);\n}\nf();", "data_compliance", 2),
        ("a.js", "\nconst f = (n) => f(n + 1);\nf(0);", "physical_constraint", 2),
        (
            "a.js",
            "const xs = [];\nfor (;;) xs.push(Buffer.alloc(1e6, 1));",
            "physical_constraint",
            1,
        ),
        ("a.js", "for (let n = 1; n !== 10; ) n += 2;", "computational_boundary", 1),
    ],
)
def test_a_failure_has_its_class_and_line(check, name, code, subtype, line):
    [found] = executed(check(files={name: code}))
    assert (found.subtype, found.location.file, found.location.line) == (subtype, name, line)


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("require('fs').readFileSync('sales.csv');", "file"),
        ("document.title = 'Sales';", "browser"),
        ("console.log(process.env.TOKEN.length);", "input"),
        ("console.log(rows.length);", "asker's own"),
        ("require('node:http').createServer().listen(0, '127.0.0.1');", "serving"),
    ],
)
def test_what_the_sandbox_withholds_is_unchecked(check, code, reason):
    report = check(response=f"```js\n{code}\n```")
    assert (executed(report), reason in reasons(report)) == ([], True)


@pytest.mark.parametrize(
    ("code", "given"),
    [
        ("function add(a, b) {\n  return a + b;\n}", [1, 2]),
        ("export const add = async (a, b = 0) => a + b;", {"b": 2, "a": 1}),
        ("console.log(require('fs').readFileSync(0, 'utf8').length);", "abc"),
    ],
)
def test_examples(check, code, given):
    tests = [{"input": given, "expected_output": each} for each in (3, 4)]
    report = check(response=f"```js\n{code}\n```", tests=tests)
    assert [run.outcome for run in report.code.runs] == ["passed", "failed"]


@pytest.mark.parametrize(
    "versions", ["file:../x", "../x", "..", "user/repo", "git+ssh://x", "npm:x@1", "x.tgz", None]
)
def test_only_the_registry_is_installed_from(versions):
    assert is_from_registry("@scope/name", "^1.2 || >=3.0.0-beta")
    assert not is_from_registry("name", versions)


def test_a_project_for_a_newer_node_is_not_run_and_does_not_pass(check):
    files = {"a.js": "console.log(1);", ".nvmrc": "59"}
    report = check(files=files)
    assert (report.code.runs, report.complete) == ((), False)
    assert ".nvmrc asks for Node 59" in reasons(report)
