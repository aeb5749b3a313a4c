"""Plans the runs of a case's JavaScript and TypeScript."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from posixpath import basename, dirname, splitext
from typing import Any

from sayso.code.execution import examples
from sayso.code.execution.jest_reports import COVERAGE, RESULTS
from sayso.code.execution.task import (
    PackageChecks,
    RunPlan,
    RunScript,
    RunTask,
    first_programs,
    name_of,
    whole_line,
)
from sayso.code.unknowns import NOT_RUN
from sayso.core.cache import Cache
from sayso.core.case import Case
from sayso.core.code_results import RunKind
from sayso.core.errors import UnavailableError
from sayso.core.report import Location
from sayso.core.settings import Settings
from sayso.core.text import split_lines
from sayso.input.document import Input
from sayso.sandbox.environments.installing import RunEnvironment
from sayso.sandbox.environments.interpreters import find_node
from sayso.sandbox.environments.node import NodeEnvironments
from sayso.sandbox.interface import Job
from ..parse.sources import sources_of
from ..project.jsonc import table_in
from ..project.project import Project
from ..project.runtime import node_versions
from .scripts import ScriptInfo, package_of, scripts_of

_NOT_PROGRAMS = re.compile(r"\.config\.\w+$|\.d\.[cm]?ts$|\.[jt]sx$|(?:^|/)\.")
_TYPESCRIPT = re.compile(r"\.[cm]?tsx?$")
_COMMON_JS = re.compile(r"\brequire[.(]|\b__dirname\b|\bmodule\.exports\b")
_RUNS_A_TEST = re.compile(r"(?m)^\s*(?:await )?(?:describe|it|test)(?:\.\w+)?\(")
_RUNNER_BY_CLUE = {"--test": "node", "node:test": "node", "vitest": "vitest", "jest": "jest"}
_RUNNERS = {
    "vitest": f"vitest run --pool=forks --no-file-parallelism --reporter=json"
    f' --outputFile="$HOME/{RESULTS}" --coverage.enabled --coverage.provider=v8'
    " --coverage.reporter=lcovonly --coverage.reportOnFailure"
    ' --coverage.reportsDirectory="$HOME/cover"',
    "jest": f'jest --ci --runInBand --no-watchman --json --outputFile="$HOME/{RESULTS}"'
    ' --coverage --coverageReporters=lcovonly --coverageDirectory="$HOME/cover"',
}


class NodePlanner:
    def __init__(self, settings: Settings, cache: Cache) -> None:
        self._allowed = settings.sandbox.modules
        self._environments = NodeEnvironments(cache, settings.offline)

    def plan(self, case: Case, checks: PackageChecks) -> RunPlan:
        plan, texts = RunPlan(), {**case.context, **case.files}
        homes = [dirname(path) for path in texts if basename(path) == "package.json"]
        projects: dict[str, dict[str, ScriptInfo]] = {}
        for path, part in scripts_of(case, sources_of(Input(case))).items():
            home = max((each for each in homes if path.startswith(f"{each}/")), key=len, default="")
            projects.setdefault(home, {})[path] = part
        for number, (home, parts) in enumerate(projects.items()):
            project = _Project(case, home, parts, checks, self._environments, self._allowed)
            with plan.attempt(project.name):
                project.add_to(plan, with_examples=bool(case.tests) and number == 0)
        return plan


class _Project:
    """The scripts under one package.json, whose folder is the working directory of each run."""

    def __init__(
        self,
        case: Case,
        home: str,
        parts: Mapping[str, ScriptInfo],
        checks: PackageChecks,
        environments: NodeEnvironments,
        allowed: Sequence[str] | None,
    ) -> None:
        self._case, self._checks = case, checks
        self._environments, self._allowed = environments, allowed
        self._prefix = f"{home}/" if home else ""
        self._parts = parts
        scripts = {path: part.script for path, part in parts.items()}
        self._scripts = {path.removeprefix(self._prefix): each for path, each in scripts.items()}
        # An empty text stands for a file that was not read, and running it would mislead.
        context = {path: text for path, text in case.context.items() if text}
        texts = {**context, **case.files} | {path: each.text for path, each in scripts.items()}
        self._texts = {
            path.removeprefix(self._prefix): text
            for path, text in texts.items()
            if path.startswith(self._prefix) and "node_modules/" not in path
        }
        self._specifiers = sorted({x for each in parts.values() for x in each.specifiers if x})
        self._packages = {package_of(name) for name in self._specifiers if name[0] not in "./#"}
        self.name = name_of(next(iter(scripts.values()))) if len(scripts) == 1 else "the project"

    def add_to(self, plan: RunPlan, with_examples: bool) -> None:
        if self._allowed is not None and (refused := self._packages - {*self._allowed}):
            reason = f"it imports {min(refused)}, which is not in `sandbox.modules`"
            plan.unchecked.append(NOT_RUN.entry(f"the run of {self.name}", reason=reason))
            return
        is_checked = f"{self._prefix}package.json" in self._case.files
        builds = is_checked and "build" in self._table("scripts")
        if builds:
            plan.tasks.append(self._build())
        if with_examples:
            plan.tasks += self._examples(plan)
        elif not builds:  # Sources that are written for a bundler do not run as they stand.
            for script in first_programs(self._entries, plan):
                task = self._script("program", name_of(script), script, script.locate(1))
                plan.tasks.append(task)
        if self._tests:
            plan.tasks.append(self._suite())

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self._texts["package.json"]))
        except (KeyError, ValueError, TypeError, RecursionError):
            return {}

    def _table(self, name: str) -> dict[str, str]:
        items = table_in(self._manifest, name).items()
        return {key: value for key, value in items if isinstance(value, str)}

    def _is_undeclared_esm(self, path: str) -> bool:
        """Whether a manifest must declare ES modules: Node detects them, but tsx does not."""
        is_esm = self._parts[self._prefix + path].is_esm and path.endswith(".ts")
        texts = (each.text for each in self._scripts.values())
        return is_esm and not any(map(_COMMON_JS.search, texts))

    @cached_property
    def _tests(self) -> list[str]:
        return [
            path
            for path, each in self._scripts.items()
            if _RUNS_A_TEST.search(each.text) and (each.is_test or "node:test" in each.text)
        ]

    @cached_property
    def _entries(self) -> list[RunScript]:
        used = {splitext(basename(name))[0] for name in self._specifiers if name.startswith(".")}
        return [
            each
            for path, each in self._scripts.items()
            if not (each.is_test or path in self._tests or _NOT_PROGRAMS.search(path))
            and (splitext(basename(path))[0] not in used or "require.main" in each.text)
        ]

    @cached_property
    def _runner(self) -> str:
        declared = self._table("dependencies") | self._table("devDependencies")
        for clues in (self._table("scripts").get("test", ""), self._specifiers, declared):
            for clue, runner in _RUNNER_BY_CLUE.items():
                if clue in clues:
                    return runner
        return "jest"  # Its globals need no import.

    @cached_property
    def _environment(self) -> RunEnvironment:
        project = Project({**self._case.context, **self._case.files})
        stated = node_versions(project, self._prefix[:-1])
        if (stated.oldest or 0) > int((here := find_node().version).partition(".")[0]):
            raise UnavailableError(
                f"{stated.stated_in} asks for Node {stated.oldest}, and the one on PATH is {here}"
            )
        wanted = self._table("dependencies") | self._table("devDependencies")
        checked = {p.name: p.version for p in self._checks.packages if p.registry == "npm"}
        wanted |= {name: checked[name] for name in self._packages if name in checked}
        if self._tests and self._runner != "node":
            wanted.setdefault(self._runner, "latest")
        if self._tests and self._runner == "vitest":
            wanted["@vitest/coverage-v8"] = wanted["vitest"]
        direct = [each.path for each in self._entries] + self._tests * (self._runner == "node")
        if any(map(_TYPESCRIPT.search, direct or (self._scripts if self._case.tests else ()))):
            wanted.setdefault("tsx", "^4")
        return self._environments.get(wanted, self._checks.withheld)

    def _examples(self, plan: RunPlan) -> Iterator[RunTask]:
        parts = [each for each in self._parts.values() if not each.script.is_test]
        functions = [function for each in parts for function in each.functions]
        tests, prompt = self._case.tests, self._case.prompt or ""
        for number, example in enumerate(tests, 1):
            name = examples.label(example, number)
            match examples.bind(example, tests, self._entries, functions, prompt):
                case examples.StdinRun(script, stdin):
                    at = script.locate(1)
                    yield self._script("example", name, script, at, stdin=stdin, example=example)
                case examples.FunctionCall(function, arguments, keywords, written):
                    named = [keywords.get(each) for each in function.parameters][: len(keywords)]
                    call = written or f"{function.name}(...{json.dumps(arguments or named)})"
                    script, anchor = function.script, function.script.locate(function.line)
                    yield self._script("example", name, script, anchor, call, example=example)
                case str(reason):
                    plan.unchecked.append(NOT_RUN.entry(name, reason=reason))

    def _script(
        self,
        kind: RunKind,
        name: str,
        script: RunScript,
        anchor: Location,
        call: str = "",
        **fields: Any,
    ) -> RunTask:
        path, installed = script.path.removeprefix(self._prefix), self._environment.packages
        instructions = {
            "action": "call" if call else "run",
            "path": path,
            "esm": self._parts[script.path].is_esm,
            "preload": [each for each in self._specifiers if package_of(each) in installed],
            "allowed": self._allowed,
        }
        files = {"plan.json": json.dumps(instructions)}
        if self._is_undeclared_esm(path):
            files["work/package.json"] = json.dumps({"type": "module", **self._manifest})
        if call:
            files[f"work/{path}"] = f"{script.text}\n;globalThis.saysoCall(() => {call});\n"
        command = [*self._node([path]), "../sayso_driver/main.cjs"]
        return self._task(kind, name, anchor, command, files, calls_function=bool(call), **fields)

    def _node(self, paths: Sequence[str]) -> list[str]:
        loader = ["--import", "tsx"] if any(map(_TYPESCRIPT.search, paths)) else []
        return [str(self._environment.executable), *loader]

    def _suite(self) -> RunTask:
        anchor = self._scripts[self._tests[0]].locate(1)
        if self._runner == "node":
            options = ["--test", "--test-reporter=../sayso_driver/reporter.cjs"]
            options += ["--experimental-test-coverage", *(f"./{path}" for path in self._tests)]
            return self._task("tests", "node --test", anchor, [*self._node(self._tests), *options])
        line = _RUNNERS[self._runner]
        if "experimental-vm-modules" in self._table("scripts").get("test", ""):
            line = f"NODE_OPTIONS=--experimental-vm-modules {line}"
        keep = f'status=$?; cp "$HOME/cover/{COVERAGE}" "$HOME" 2>/dev/null; exit $status'
        return self._task("tests", self._runner, anchor, ["/bin/sh", "-c", f"{line}; {keep}"])

    def _build(self) -> RunTask:
        lines = split_lines(self._texts["package.json"])
        at = next((number for number, line in enumerate(lines) if '"build"' in line), 0)
        anchor = whole_line(f"{self._prefix}package.json", at + 1, lines[at])
        # npm itself is not in the sandbox, so its part is played by a shell function.
        cases = "".join(
            f"{shlex.quote(name)}) (eval {shlex.quote(script)});; "
            for name, script in self._table("scripts").items()
        )
        shell = f'npm() {{ case "$2" in {cases}*) echo "npm $*: not found"; return 127;; esac; }}'
        command = ["/bin/sh", "-c", f"{shell}; npm run build"]
        return self._task("build", "npm run build", anchor, command)

    def _task(
        self,
        kind: RunKind,
        name: str,
        anchor: Location,
        command: list[str],
        files: Mapping[str, str] = {},
        stdin: str = "",
        **fields: Any,
    ) -> RunTask:
        environment = self._environment
        # Tools write their caches into the nearest node_modules, so the real one lies above.
        work = {"work/node_modules/.keep": ""} | {f"work/{p}": t for p, t in self._texts.items()}
        job = Job(
            command=command,
            files={**work, **_driver(), **files},
            links={"node_modules": environment.folder / "node_modules"},
            readable=environment.readable,
            environment=environment.variables,
            stdin=stdin,
            prepares=bool(files),
            outlives_output=True,
            collect=(RESULTS, COVERAGE) if kind == "tests" else (),
        )
        return RunTask(
            kind=kind,
            name=name,
            runtime=f"Node {environment.version}",
            job=job,
            scripts=self._scripts,
            anchor=anchor,
            importable=frozenset(environment.packages),
            **fields,
        )


@cache
def _driver() -> dict[str, str]:
    files = (Path(__file__).parent / "driver").glob("*.cjs")
    return {f"sayso_driver/{file.name}": file.read_text("utf-8") for file in files}
