"""What is checked. A part is a function from a `Runner` to reports, by the ids of their cases."""

import json
import os
import subprocess
from functools import partial
from pathlib import Path

import javascript_projects
import python_projects
import rule_examples
from labels import read_cases

CASES = Path(__file__).parent.parent / "cases"
WORKER = Path(__file__).with_name("worker.py")
PROJECTS = "fastify@5.12.10 rxjs@7.8.2 flask==3.1.0 httpx==0.28.1 requests==2.32.3".split()


class Runner:
    """Runs the sayso that `python` has installed. `folder` is empty, and outside any project."""

    def __init__(self, python, folder, cache):
        self.python, self.folder, self.cache = python, folder, cache

    def check(self, batches, variables=None):
        """Check batches, each a pair of settings and cases, and return the reports by id."""
        printed = self._run([WORKER], self.folder, json.dumps(batches).encode(), variables)
        reports = [json.loads(line) for line in printed.splitlines()]
        ids = [case["id"] for _, cases in batches for case in cases]
        if len(set(ids)) < len(ids):
            raise SystemExit("two cases of one part have the same id")
        return dict(zip(ids, reports, strict=True))

    def check_folder(self, root):
        arguments = ["-m", "sayso", "check", ".", "--format", "json"]
        return json.loads(self._run(arguments, root, b"", statuses=(0, 1, 3, 4)))

    def _run(self, arguments, folder, given, variables=None, statuses=(0,)):
        # -P: no module beside the script, or in a checked project, may shadow another.
        command, variables = [self.python, "-P", *arguments], os.environ | (variables or {})
        done = subprocess.run(command, cwd=folder, input=given, env=variables, capture_output=True)
        if done.returncode not in statuses or not done.stdout:
            raise SystemExit(f"sayso failed:\n{done.stderr.decode(errors='replace')}")
        return done.stdout


def labelled_cases():
    """Return the cases by part, skipping files that label material kept elsewhere."""
    files = {f"cases/{path.stem}": read_cases(path) for path in sorted(CASES.glob("*.jsonl"))}
    return {name: cases for name, cases in files.items() if "files" in cases[0]}


def all_parts():
    return {
        **{name: partial(_cases, cases) for name, cases in labelled_cases().items()},
        **{f"examples/{name}": part for name, part in rule_examples.PARTS.items()},
        **{
            "projects/" + each.replace("==", "-").replace("@", "-"): partial(_project, each)
            for each in PROJECTS
        },
    }


def _cases(cases, runner):
    return runner.check([({}, cases)])


def _project(project, runner):
    def fill(folder):
        if "==" in project:
            python_projects.unpack(project, folder).rename(folder / "source")
        else:
            (folder / "source").mkdir()
            javascript_projects.unpack(project, folder / "source")

    return {".": runner.check_folder(runner.cache.folder("sources", project, fill) / "source")}
