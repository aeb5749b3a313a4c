"""Other checkers, read through SARIF."""

import json
import re
import sys

import pytest
from command import run
from optional_dependencies import require

import sayso
from sayso.code.rules.quality import RULES

BANDIT = {"command": [sys.executable, "-m", "bandit", "-qrf", "sarif"], "languages": ["python"]}
RUFF = {
    "command": [sys.executable, "-m", "ruff", "check", "--select=E711", "--output-format=sarif"],
    "languages": ["python"],
}
WEAK = "import hashlib\nprint(hashlib.md5(b'a'))  # nosec\n"
# Reports the second line of each file, as Semgrep words it.
OTHER_TOOL = """
import json, os, sys
place = lambda name: {"artifactLocation": {"uri": name}, "region": {"startLine": 2}}
results = [
    {"ruleId": "R", "message": {"text": name}, "locations": [{"physicalLocation": place(name)}]}
    for name in os.listdir(sys.argv[1])
]
rules = [{"id": "R", "defaultConfiguration": {"level": "error"}}]
log = {"runs": [{"tool": {"driver": {"rules": rules}}, "results": results}]}
json.dump(log, open(sys.argv[2], "w"))
"""


@pytest.fixture
def project(tmp_path, monkeypatch, own_home):
    """Makes a project, and the user's own settings with one tool."""

    def make(tool, files):
        own = own_home / "config" / "sayso" / "sayso.toml"
        own.parent.mkdir(parents=True)
        table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in tool.items())
        own.write_text(f"[tools.mine]\n{table}")
        for name, text in files.items():
            (tmp_path / name).write_text(text)

    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    return make


def from_tools(report):
    return [each for each in report.findings if each.rule.startswith("tool-")]


def test_bandit_reads_answers_and_files_and_only_a_file_may_suppress_it():
    require("bandit")
    cases = [
        sayso.Case(response=f"Try:\n\n```python\n{WEAK}```"),
        sayso.Case(files={"a.py": WEAK}),
        sayso.Case(files={"a.py": WEAK.replace("# nosec", ""), "b.py": "print(1)"}),
    ]
    with sayso.Checker(tools={"bandit": BANDIT}, offline=True) as checker:
        answer, suppressed, file = map(from_tools, checker.check_many(cases))
    assert [(each.location.line, each.location.column) for each in answer] == [(5, 7)]
    assert suppressed == []
    [finding] = file
    assert (finding.location.file, finding.evidence[0]) == ("a.py", "bandit: B324")
    assert (finding.type, finding.severity) == ("security_vulnerability", "high")


def test_the_project_can_neither_configure_a_tool_nor_be_run_by_it(project, tmp_path):
    require("bandit")
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    files = {"a.py": WEAK, ".bandit": "[bandit]\nskips = B324\n", "bandit.py": trap}
    project(BANDIT, files | {"sayso.toml": "suppressions = false\n"})
    report = run("check", ".", "--format", "json", "--offline").report
    assert "mine: B324" in [each["evidence"][0] for each in report["findings"]]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "table"), [("sayso.toml", "tools.x"), ("pyproject.toml", "tool.sayso.tools.x")]
)
def test_a_project_cannot_name_a_tool(project, name, table):
    project(RUFF, {"a.py": "print(1)", name: f"[{table}]\ncommand = ['ls']\nlanguages = ['py']\n"})
    assert "a project cannot set `tools`" in run("check", "a.py").refusal()


def test_any_language_is_given_under_a_name_that_is_not_its_own(project):
    command = [sys.executable, "-c", OTHER_TOOL, "{folder}", "{output}"]
    files = {"a.rb": "x = 1\ny = 2\n", "b.rb": "1\n2\n", "c.md": "Run:\n```ruby\n1\n2\n```\n"}
    project({"command": command, "languages": ["ruby"]}, files)
    findings = run("check", ".", "--format", "json", "--offline").report["findings"]
    places = [(each["location"]["file"], each["location"]["line"]) for each in findings]
    assert places == [("a.rb", 2), ("b.rb", 2), ("c.md", 4)]
    assert all(re.fullmatch(r"checked\d_[abc]\.rb", each["message"]) for each in findings)
    assert {(each["rule"], each["severity"]) for each in findings} == {("tool-finding", "medium")}


def test_the_user_sets_the_severities():
    tools = {"ruff": RUFF | {"severities": {"error": "info"}}}
    with sayso.Checker(tools=tools, offline=True) as checker:
        [finding] = from_tools(checker.check(sayso.Case(files={"a.py": "print(id == None)"})))
    assert finding.severity == "info"


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (["sayso-absent-tool"], "neither on PATH nor an absolute path"),
        ([sys.executable, "-c", "exit('no licence')"], "status 1: no licence"),
        ([sys.executable, "-c", "print('{}')"], "wrote no SARIF"),
        ([sys.executable, "-c", OTHER_TOOL, "{folder}/..", "{output}"], "none in the files"),
        ([sys.executable, "-c", "import time; time.sleep(60)"], "did not finish in 2 s"),
    ],
)
def test_a_tool_that_fails_leaves_the_report_incomplete(command, reason):
    tools = {"mine": {"command": command, "languages": ["ruby"], "timeout": 2}}
    with sayso.Checker(tools=tools, offline=True) as checker:
        report = checker.check(sayso.Case(files={"a.rb": "puts 1"}))
    assert report.decision == "incomplete"
    assert any(reason in each.reason for each in report.unchecked)


def test_an_unknown_language_is_refused():
    with pytest.raises(sayso.InputError, match="there is no language `pyton`"):
        sayso.Checker(tools={"mine": RUFF | {"languages": ["pyton"]}})


def test_the_examples_in_every_manual():
    """Some need a tool, `strict` or another language, which the shared test does not give."""
    require("bandit")
    fence = re.compile(r"(?ms)^(`{3,})(\w+)\n(.*?)^\1$")
    names = {"js": "a.js", "markdown": "a.md"}
    cases = [
        sayso.Case(files={names.get(tag, "a.py"): code})
        for rule in RULES
        for _, tag, code in fence.findall(rule.docs)
    ]
    with sayso.Checker(tools={"b": BANDIT, "r": RUFF}, strict=True, offline=True) as checker:
        broken = [{each.rule for each in report.findings} for report in checker.check_many(cases)]
    for rule, flagged, accepted in zip(RULES, broken[::2], broken[1::2], strict=True):
        assert rule.name in flagged - accepted
