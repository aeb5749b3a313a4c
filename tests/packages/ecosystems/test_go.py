import pytest

TIDES, ABSENT = "github.com/Sea/tides", "github.com/Sea/absent"
HEAD = "module github.com/harbour/app\n\ngo 1.22\n\n"
PSEUDO = "v0.0.0-20240101000000-abcdefabcdef"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"require (\n\t{TIDES} v1.2.0\n\t{ABSENT} v1.0.0 // indirect\n)", [f"package {ABSENT}"]),
        (f"require {TIDES} v1.3.0", [f"version {TIDES}"]),
        (f"require {TIDES} {PSEUDO}", [f"version {TIDES}"]),
        (f"require {TIDES}/v2 v2.0.0", []),
        (f"require {TIDES}/v3 v3.0.0", [f"package {TIDES}/v3"]),
        (f"require {TIDES} v1.1.0", [f"yanked-release {TIDES}"]),
        (f"require {TIDES} v1.1.0 // indirect", []),
        ("require git.test/secret v1.0.0\nreplace git.test/secret => ../secret", []),
        (
            f"require git.test/secret v1.0.0\nreplace git.test/secret => {ABSENT} v1.0.0",
            [f"package {ABSENT}"],
        ),
        (f"require {TIDES} v1.9.0\nreplace {TIDES} v1.9.0 => {TIDES} v1.2.0", []),
        ("require github.com/harbour/secret v1.0.0", []),
    ],
)
def test_go_mod_as_a_file_and_in_an_answer(flagged, text, expected):
    assert flagged({"go.mod": HEAD + text}) == expected
    assert flagged(f"```\n{HEAD}{text}\n```") == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (f"go get -u {TIDES}/... {ABSENT}", [f"package {ABSENT}"]),
        (f"go install {TIDES}/cmd/tide@latest", []),
        (f"go install {TIDES}/cmd/tide@v1.8.0", [f"version {TIDES}/cmd/tide@v1.8.0"]),
        (f"go get {TIDES}/v3/plot", [f"package {TIDES}/v3/plot"]),
        (f"go get {TIDES}@v1 {TIDES}@$VERSION", []),
        ("go run main.go secret.test/x; go install ./...", []),
        ("go env -w GOPRIVATE=*.test,other.org\ngo get git.test/secret", []),
        ("GOPROXY=https://go.test go get git.test/secret", []),
        ("go get github.com/yourname/secret", []),
        ("go mod init git.test/secret\ngo install git.test/secret/cmd", []),
    ],
)
def test_commands(flagged, command, expected):
    assert flagged(f"```sh\n{command}\n```") == expected


CODE = f"""package main

import (
\t"fmt"
\t_ "{TIDES}/plot"
\t// "git.test/secret"
\t"github.com/harbour/app/internal/secret"
\tx "{ABSENT}/plot"
)

func main() {{ fmt.Println("git.test/secret") }}
"""


def test_imports_in_an_answer(check, flagged):
    assert flagged(f"```go\n{CODE}```") == [f"package {ABSENT}/plot"]
    report = check(CODE, language="go")
    assert report.findings[0].message == f"package {ABSENT} does not exist"
    assert [note.what for note in report.unchecked] == ["Go code"]


def test_imports_in_a_project(flagged):
    undeclared = [f"unresolved-import {each}/plot" for each in (TIDES, ABSENT)]
    assert flagged({"go.mod": HEAD, "cmd/main.go": CODE}) == undeclared
    assert flagged({"go.mod": f"{HEAD}require {TIDES} v1.2.0", "main.go": CODE}) == undeclared[1:]


def test_a_module_with_no_tags(flagged, mirrors):
    mirrors.go.publish("sea.test/untagged", unlisted=[PSEUDO])
    assert flagged("`go get sea.test/untagged/plot`") == []
    assert flagged({"go.mod": f"require sea.test/untagged {PSEUDO}"}) == []


def test_a_deprecated_module(check, mirrors):
    mirrors.go.publish("sea.test/old", "v1.0.0", comment="// Deprecated: use\n// sea.test/new.\n")
    (finding,) = check("`go get sea.test/old`").findings
    assert finding.rule == "deprecated-package"
    assert finding.evidence == ("its maintainers say: use sea.test/new.",)


def test_a_proxy_that_timed_out_does_not_accuse(check, mirrors):
    mirrors.go.fail(lambda handler: handler.reply(404, b"not found: fetch timed out"), "absent")
    report = check(f"`go get {ABSENT}`")
    assert (report.findings, report.decision) == ((), "incomplete")


def test_the_users_private_patterns(flagged, monkeypatch):
    monkeypatch.setenv("GOPRIVATE", "github.com/corp*")
    assert flagged(f"`go get github.com/corp-x/secret/a {ABSENT}`") == [f"package {ABSENT}"]


def test_a_branch_or_a_commit(check, mirrors):
    mirrors.go.pages["github.com/!sea/tides/@v/main.info"] = f'{{"Version": "{PSEUDO}"}}'
    report = check({"get.sh": f"go get {TIDES}@main {TIDES}@abc1234"})
    assert (report.findings, [n.what for n in report.unchecked]) == (
        (),
        [f"version abc1234 of {TIDES}"],
    )
