"""Every command and program in the docs is run, in the order of its page.

Hosted services and fixed ports are swapped for ones on loopback, and benchmarks get small data.
"""

import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import tomllib
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from databases import postgres
from docs_parser import PAGES, ROOT, blocks, commands, name_of
from optional_dependencies import require
from postgres import free_port
from sandbox_fixtures import require_sandbox
from server_process import eventually

import sayso

__all__ = ["postgres"]
require("fastapi")

EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
DATA = {"faithbench": "release", "summaries": "documents.jsonl", "confabulation": "questions.jsonl"}
NAMES_REAL_PACKAGES = re.compile(r"examples/answer\.md|main\.cjs|docs pandas")
PRELUDE = "answer, question, code = 'Run `pip install example-tides`.', 'How?', 'print(1)'\n"


def run(line, **options):
    return subprocess.run(
        ["bash", "-c", line], stdin=subprocess.DEVNULL, capture_output=True, text=True, **options
    )


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def start(line, stack, port):
    process = subprocess.Popen(["bash", "-c", f"exec {line}"], start_new_session=True)
    stack.callback(process.wait)
    stack.callback(end, process)
    eventually(lambda: process.poll() is not None or is_listening(port))
    assert process.poll() is None, line


def end(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def is_only_looked_at(line):
    """Installing is tried by the tests of packaging, and measuring takes hours."""
    words = shlex.split(line)
    if words[:2] == ["pip", "install"] or words[:3] == ["uv", "tool", "install"]:
        assert set(",".join(re.findall(r"\[(.*?)\]", line)).split(",")) <= {"", *EXTRAS}, line
    elif words[0] == "make":
        assert run(f"make --dry-run {words[1]}", cwd=ROOT).returncode == 0, line
    elif words[0] == "python" and words[1].startswith(("scripts/", "benchmarks/")):
        source = (ROOT / words[1]).read_text()
        flags = [word for word in words if word.startswith("--") and "argparse" in source]
        assert [flag for flag in flags if f'"{flag}"' not in source] == [], line
    else:
        return False
    return True


def with_small_data(line):
    found = re.match(r"sayso benchmark (run|evaluate) (\w+)", line)
    if not found or "--data" in line:
        return line
    action, name = found.groups()
    data = f" --data {DATA[name]}" if name in DATA else " --repeats 1"
    if action == "run" or (name == "faithbench" and "results/" not in line):
        return f"{line}{data} --limit 2"
    if not list(Path("results", name).glob("*.json")):
        run(f"sayso benchmark run {name} --model gpt-4o{data} --limit 2", check=True)
    return line.replace("--detector full", "--detector fast")


def run_program(text):
    if "sayso: ignore" in text:
        with sayso.Checker() as checker:
            assert checker.check(sayso.Case(files={"shown.py": text})).suppressed == 1
    elif "def test_" in text:
        Path("test_shown.py").write_text(text)
        assert "E       AssertionError: Failed" in run("pytest test_shown.py").stdout
    else:
        done = subprocess.run(
            [sys.executable, "-c", PRELUDE + text], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr


GUIDES = [p for p in PAGES if p.name != "figures.md" and (blocks(p, "python") or [*commands(p)])]


@pytest.mark.registry
@pytest.mark.parametrize("page", GUIDES, ids=name_of)
def test_the_page_works_as_written(page, services, real_registries, monkeypatch, request):
    ports = {shown: free_port() for shown in ("8000", "8786")}

    def on_loopback(text):
        text = text.replace("https://api.openai.com", services.url).replace("0.0.0.0", "127.0.0.1")
        if found := re.search(r"postgresql://\S+", text):
            text = text.replace(found[0], request.getfixturevalue("postgres").new_database())
        return re.sub(r"(?<=127\.0\.0\.1:)(8000|8786)", lambda port: str(ports[port[0]]), text)

    with ExitStack() as stack:
        for given, shown in commands(page):
            if is_only_looked_at(given):
                continue
            line = with_small_data(on_loopback(given)).replace("pbpaste", "cat answer.md")
            if "--run" in line or "doctor" in line:
                require_sandbox()
            if line.startswith("export "):
                name = line.removeprefix("export ").partition("=")[0]
                monkeypatch.setenv(name, run(f'{line}; printf %s "${name}"').stdout)
            elif line.startswith("sayso serve"):
                port = free_port() if is_listening(ports["8000"]) else ports["8000"]
                start(f"{line} --port {port}", stack, port)
            elif line.endswith("&"):
                own_port = f" --port {ports['8786']}" if "scheduler" in line else ""
                start(line[:-1] + own_port, stack, ports["8786"])
            else:
                done = run(line, env=real_registries if NAMES_REAL_PACKAGES.search(line) else None)
                assert done.returncode in (0, 1), (line, done.stdout, done.stderr)
                assert "Traceback" not in done.stderr and not done.stdout.startswith('{"error"'), (
                    line
                )
                named = re.findall(r"(?m)^\w+\[[\w-]+\]", shown)
                assert [each for each in named if each not in done.stdout] == [], line
        for _, text in blocks(page, "python"):
            run_program(on_loopback(text))


def test_the_figures_name_commands_that_exist():
    from sayso.cli.main import sayso as group

    for line, _ in commands(ROOT / "docs" / "figures.md"):
        if not is_only_looked_at(line) and line.startswith("sayso "):
            words = shlex.split(line)
            command = group.get_command(None, words[1])
            command = command.get_command(None, words[2]) if words[1] == "benchmark" else command
            known = {name for parameter in command.params for name in parameter.opts}
            assert [word for word in words if word.startswith("--") and word not in known] == []
