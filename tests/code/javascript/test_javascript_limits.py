"""Code that is too much for a parser is listed, and the code beside it is still checked."""

import pytest

import sayso

FAULTY = "```js\nimport fs from 'node:fs';\n\nfs.readFileSynk('a');\n```\n\n"
LONG = "".join(f"export const value{number} = {number};\n" for number in range(200))


@pytest.mark.parametrize(
    "code",
    ["<div>" * 12_000, "a;" * 30_000, "f(\n" * 500 + ")\n" * 500],
    ids=["tags", "names", "depth"],
)
def test_a_block_past_a_limit_hides_no_other(shared, npm, marked, code):
    report = shared[1].check(sayso.Case(response=f"{FAULTY}```js\n{code}\n```\n"))
    assert "non-existent-api readFileSynk" in marked(report)
    [entry] = (each for each in report.unchecked if each.failed)
    assert (entry.code, entry.what) == ("unreadable", "the block at line 8 of the answer")


@pytest.mark.parametrize(
    "value", [f"'{'a b ' * 20_000}'", f"[{'{a: 1, b: true}, ' * 5000}]"], ids=["text", "data"]
)
def test_a_long_line_of_data_is_checked(flagged, value):
    answer = f"```js\nconst data = {value};\nconsole.lgo(data);\n```"
    assert flagged(answer) == ["non-existent-api lgo"]


def test_comment_openers_in_strings_do_not_spoil_the_code(flagged):
    patterns = "".join(f"console.log('{number}/*');\n" for number in range(30))
    assert flagged({"a.js": f"{patterns}console.lgo(1);"}) == ["non-existent-api lgo"]


def test_comments_that_never_close_are_a_syntax_error(check):
    report = check({"a.js": "/* a\n" * 5000})
    assert "syntax-error" in [each.rule for each in report.findings]


def test_a_parse_that_runs_out_of_time_hides_no_other_file(npm):
    files = {"long.js": LONG, "short.js": "eval(process.argv[2]);\n"}
    with sayso.Checker(analysis_timeout=1e-9) as checker:
        report = checker.check(sayso.Case(files=files))
    assert "code-injection" in [each.rule for each in report.findings]
    [entry] = (each for each in report.unchecked if "parser did not finish" in each.reason)
    assert (entry.what, entry.failed) == ("long.js", True)


SINK = "eval(process.argv[2]);\n"


@pytest.mark.parametrize(
    "files",
    [
        {"a.js": "".join(f"console.log({n});\n" for n in range(7000)) + SINK},
        {"a.js": "f(\n" * 500 + ")\n" * 500 + ";" + SINK},
        {"a.js": "// @flow\n" + SINK},
        {"fixtures/a.js": SINK, "b.js": "console.log(1);\n"},
    ],
    ids=["large", "too deep", "flow", "fixture"],
)
def test_security_is_checked_where_the_apis_are_not(tmp_path, files):
    with sayso.Checker(home=str(tmp_path), offline=True) as checker:
        report = checker.check(sayso.Case(files=files))
    assert [each.rule for each in report.findings] == ["code-injection"]


def test_an_analysis_that_runs_out_of_time_hides_no_other_file(tmp_path):
    deep = "eval(\n" * 5000 + "a" + ")\n" * 5000  # Its analysis is cubic in the depth.
    files = {"deep.js": f"let a = 'b';\n{deep.replace('eval(', 'eval(a + ')}", "short.js": SINK}
    with sayso.Checker(home=str(tmp_path), offline=True, analysis_timeout=1) as checker:
        report = checker.check(sayso.Case(files=files))
    assert [(each.rule, each.location.file) for each in report.findings] == [
        ("code-injection", "short.js")
    ]
    [entry] = (each for each in report.unchecked if "analysis did not finish" in each.reason)
    assert (entry.what, entry.failed) == ("the security of deep.js", True)
