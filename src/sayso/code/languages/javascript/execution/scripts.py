"""Turns modules into scripts to run, and lists the functions that an example could call."""

import re
from collections.abc import Iterator
from posixpath import dirname, join

from msgspec import Struct

from sayso.code.execution.examples import EntryFunction
from sayso.code.execution.task import RunScript, SourceLine, free_path
from sayso.core.case import Case
from sayso.packages.npm.names import split_specifier
from ..parse.functions import outer_functions, parameters_of
from ..parse.module import Module
from ..parse.modules import read_modules
from ..parse.sources import CodeSource
from ..parse.syntax import text

_TEST_FILE = re.compile(r"[._-](?:test|spec)\.\w+$|(?:^|/)(?:__tests__/|test[-.][^/]*$|tests?/)")
_AWAITS_AT_TOP = re.compile(r"(?m)^(?:(?:const|let) .*= *)?await ")
_TYPE = re.compile(r":(?:[^=]|=>)*")


class ScriptInfo(Struct, frozen=True):
    script: RunScript
    specifiers: list[str]
    is_esm: bool
    functions: list[EntryFunction]


def scripts_of(case: Case, sources: list[CodeSource]) -> dict[str, ScriptInfo]:
    reading = read_modules(sources, case.prompt)
    found: dict[str, ScriptInfo] = {}
    for module in reading.modules:
        source, path = module.source, module.source.file
        is_esm = module.is_esm or bool(_AWAITS_AT_TOP.search(module.text))
        if source.kind != "file" or not path:
            needs_its_host = source.kind == "component" or source.in_page or source.is_heredoc
            if needs_its_host or module.suffix.endswith("x") or module.root.has_error:
                continue
            suffix = "cm"[is_esm] + ("ts" if module.is_typescript else "js")
            taken = [*case.files, *case.context, *found]
            path = free_path(join(dirname(path or ""), "answer"), suffix, taken)
        quoted = reading.quoted
        script = RunScript(
            path=path,
            file=source.file,
            lines=[line.text for line in source.lines],
            rows=[
                SourceLine(line.number, line.source, None, (source.file, line.number) in quoted)
                for line in source.lines
            ],
            code=re.sub(r"(?m)(?<!:)//.*", "", source.text),
            is_excerpt=source.kind == "answer",
            is_test=bool(_TEST_FILE.search(path)),
        )
        specifiers = [each.specifier for each in module.imports]
        found[path] = ScriptInfo(script, specifiers, is_esm, list(_functions(module, script)))
    return found


def package_of(specifier: str) -> str:
    return split_specifier(specifier.removeprefix("node:"))[0]


def _functions(module: Module, script: RunScript) -> Iterator[EntryFunction]:
    named = [each for each in outer_functions(module.root) if each[0] in module.scopes.top_level]
    for name, node in named:
        written = [text(each) for each in parameters_of(node)]
        plain = [_TYPE.sub("", each) for each in written]
        call = re.compile(rf"(?<![\w$.]){re.escape(name)}\(")
        yield EntryFunction(
            name=name,
            callee=name,
            script=script,
            line=node.start_point[0] + 1,
            parameters=tuple(re.split(r"[\s=?]", each)[0] for each in plain),
            required=sum(not re.search(r"[=?]|^\.\.\.", each) for each in plain),
            variadic=any(each.startswith("...") for each in plain),
            first_type=written[0].partition(":")[2].strip() if written else "",
            is_helper=any(call.search(text(at)) for x, at in named if x not in (name, "main")),
        )
