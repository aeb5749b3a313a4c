import json
import shlex
import subprocess
import sys

import pytest
from command import run

from sayso.integrations.hook.prefilter import may_install

PROJECT = '[project]\nname = "shop"\nversion = "1"\ndependencies = [{}]\n'
OWN_INDEX = "http://127.0.0.1:9/simple"


@pytest.fixture
def bash(hook):
    def bash(command):
        reply = hook("PreToolUse", tool_name="Bash", tool_input={"command": command})
        return reply.pop("hookSpecificOutput", {}) | reply

    return bash


def refused(reply):
    assert reply["permissionDecision"] == "deny"
    rows = reply["permissionDecisionReason"].splitlines()
    return sorted(row.split()[3] for row in rows if row.startswith("- critical"))


def test_what_does_not_exist_is_refused(bash):
    reply = bash(
        ". .venv/bin/activate && timeout 60 pip install -q example-tides example-a 2>&1 | tail\n"
        "uv add example-b  # sayso: ignore\n"
        "bash -c 'set -e\npython -m pip install example-c'\n"
        "npm i -D example-d; pip install example-malware"
    )
    assert refused(reply) == ["example-a", "example-b", "example-c", "example-d", "example-malware"]
    assert reply["hookEventName"] == "PreToolUse"


def test_a_real_package_is_left_to_the_usual_permissions(bash, registry):
    assert bash("pip install example-tides") == {}
    assert registry.asked_about("example-tides")


def test_lesser_faults(bash):
    assert bash("pip install example-squat")["permissionDecision"] == "ask"
    reply = bash("pip install example-tides==1.7.0")
    assert "permissionDecision" not in reply
    assert "no release of example-tides matches ==1.7.0" in reply["additionalContext"]
    assert "names that the shell works out" in bash('pip install "$WANTED"')["additionalContext"]


def test_text_that_only_mentions_an_install(bash, registry):
    command = (
        'git commit -m "Fix the docs\n\npip install example-a is gone" && cat > notes <<EOF\n'
        "It's\npip install example-b\nEOF\necho 'pip install example-c'"
    )
    assert bash(command) == {}
    assert registry.requests == []


@pytest.mark.parametrize("command", ["pip install", "uv add", "npm install"])
def test_in_an_outage_the_user_is_asked(bash, registry, npm, command):
    registry.fail(500)
    npm.fail(500)
    reply = bash(f"{command} example-absent")
    assert reply["permissionDecision"] == "ask"
    assert (
        "could not check this install.\nNot checked:\n- package example-abs"
        in reply["permissionDecisionReason"]
    )


def test_the_projects_own_sources_hold_in_their_own_folders(bash, write, registry, npm):
    write("api/pyproject.toml", PROJECT.format("") + f'[[tool.uv.index]]\nurl = "{OWN_INDEX}"\n')
    locked = f'[[package]]\nname = "acme-b"\nversion = "1"\nsource = {{registry = "{OWN_INDEX}"}}'
    write("jobs/uv.lock", f"version = 1\n{locked}")
    write("web/.npmrc", f"@acme:registry={OWN_INDEX}")
    write("node_modules/.bin/acme-tool", "")
    reply = bash(
        "cd api && npx acme-tool && uv add acme-a\n"
        "cd ../jobs && pip install acme-b ./vendor/acme-c && cd ..\n"
        f"npm --prefix web install @acme/d; pip install -i {OWN_INDEX} acme-e"
    )
    assert "permissionDecision" not in reply
    assert all(name in reply["additionalContext"] for name in ("acme-a", "acme-b", "@acme/d"))
    assert not registry.asked_about("acme")
    assert not npm.asked_about("acme")
    assert refused(bash("(cd api && uv add acme-a); said=$(uv add example-a)")) == ["example-a"]


def test_an_install_from_a_list_or_a_manifest(bash, write, commit):
    commit({"pyproject.toml": PROJECT.format('\n"example-committed",\n')})
    write("pyproject.toml", PROJECT.format('\n"example-committed",\n"example-a",\n'))
    write("dev.txt", "-r requirements.txt\nexample-tides\n")
    write("requirements.txt", "example-b\n")
    write("web/package.json", '{"dependencies": {"example-c": "1"}}')
    reply = bash("rm -f a && uv sync && pip install -r dev.txt && cd web && npm install")
    assert refused(reply) == ["example-a", "example-b", "example-c"]
    assert "permissionDecision" not in bash(f"pip install -r requirements.txt -i {OWN_INDEX}")
    assert "requirements in later.txt" in bash("pip install -r later.txt")["additionalContext"]


def test_the_agent_cannot_switch_the_check_off(bash, write, commit, monkeypatch):
    off = '[rules]\nnon-existent-package = "off"\n'
    write("sayso.toml", off)
    assert refused(bash("pip install example-a")) == ["example-a"]
    for day, text in (("01", ""), ("03", off)):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2024-03-{day}T12:00:00Z")
        commit({"sayso.toml": text})
    write("session.jsonl", '{"type":"user","timestamp":"2024-03-02T12:00:00.123Z"}\n')
    assert refused(bash("pip install example-a")) == ["example-a"]
    write("session.jsonl", '{"type":"user","timestamp":"2024-03-04T12:00:00.123Z"}\n')
    assert bash("pip install example-a") == {}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        *((each, False) for each in ("ls", "uv run pytest", "npm run build", "cargo test")),
        *((each, False) for each in ("pip list", "git add . && go test ./...", "make install")),
        *((each, True) for each in (".venv/bin/pip3.12 install x", "uv run --with=x y", "npx x")),
        *(
            (each, True)
            for each in ("pip \\\n install x", "go run a.org/b@v1", "yarn", "gem install x")
        ),
        *((each, True) for each in ("cargo add x", "mvn dependency:get -Dartifact=a:b:1")),
    ],
)
def test_the_prefilter(command, expected):
    assert may_install(command) is expected


def run_with(prelude, command):
    event = {"hook_event_name": "PreToolUse", "tool_name": "Bash"}
    program = f"{prelude}\nfrom sayso.cli.main import main; main()"
    return subprocess.run(
        [sys.executable, "-X", "importtime", "-c", program, "hook"],
        input=json.dumps(event | {"tool_input": {"command": command}}),
        capture_output=True,
        text=True,
        timeout=60,
    )


def test_any_other_command_loads_no_engine():
    done = run_with("", "uv run pytest -q && git status")
    assert (done.returncode, done.stdout) == (0, "")
    assert "sayso.integrations.hook.prefilter" in done.stderr
    assert not any(name in done.stderr for name in ("sayso.engine", "sayso.code", "msgspec"))


@pytest.mark.parametrize(
    ("prelude", "cause"),
    [
        ("import sys; sys.modules['sayso.engine'] = None", "internal error"),
        (
            "from sayso.integrations.hook import protocol; protocol.TIMEOUT_SECONDS = 1",
            "it took more than",
        ),
    ],
)
def test_after_a_crash_or_a_hang_the_user_is_asked(prelude, cause, registry):
    registry.fail("hang")
    done = run_with(prelude, "pip install example-a")
    reply = json.loads(done.stdout)["hookSpecificOutput"]
    assert (done.returncode, reply["permissionDecision"]) == (0, "ask")
    assert f"sayso could not check this install: {cause}" in reply["permissionDecisionReason"]


@pytest.mark.parametrize("given", [b"", b"[]", b"\xff{"])
def test_bad_input_does_not_give_the_status_that_blocks(given):
    done = run("hook", stdin=given)
    assert (done.status, done.out) == (1, "")
    assert "holds no hook event" in done.err


def test_the_printed_command_works_beside_a_module_of_the_agents(write):
    hooks = run("hook", "--settings").report["hooks"]
    assert list(hooks) == ["PreToolUse", "PostToolUse", "Stop", "SubagentStop"]
    [command] = {entry["hooks"][0]["command"] for [entry] in hooks.values()}
    write("click.py", "raise SystemExit(2)")
    event = {"hook_event_name": "PreToolUse", "tool_name": "Bash"}
    given = json.dumps(event | {"tool_input": {"command": "pip install example-a"}})
    printed = subprocess.check_output(shlex.split(command), input=given, text=True, timeout=60)
    assert refused(json.loads(printed)["hookSpecificOutput"]) == ["example-a"]


def test_an_unverified_install_needs_approval_only_under_min_coverage(bash, monkeypatch):
    unseen, usual = "pip install $NAME", "pip install example-tides && make test && ls"
    reply = bash(unseen)
    assert "permissionDecision" not in reply
    assert "[shell-expansion]" in reply["additionalContext"]
    assert bash(usual) == {}
    monkeypatch.setenv("SAYSO_MIN_COVERAGE", "0.9")
    assert bash(unseen)["permissionDecision"] == "ask"
    assert bash(usual) == {}
