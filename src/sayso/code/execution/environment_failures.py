"""Separates failures caused by the sandbox or a missing input from those caused by the code."""

import re

from sayso.code.execution.events import Error, RunEvents
from sayso.code.execution.task import RunScript, RunTask

_NETWORK = "it needs the network, which the sandbox blocks"
_FILE = "it needs a file or a program that is not in the sandbox"
_FORBIDDEN = "it does something that the sandbox does not allow"
_INPUT = "it needs input, arguments or variables that were not given"
_SCREEN = "it needs a screen, a terminal or a browser"
_NOT_INSTALLED = "it needs a module that could not be installed"

_BY_CODE = {
    **dict.fromkeys("ENETUNREACH EHOSTUNREACH ECONNREFUSED EADDRNOTAVAIL".split(), _NETWORK),
    **dict.fromkeys("EAI_AGAIN ENOTFOUND EAFNOSUPPORT".split(), _NETWORK),
    **dict.fromkeys("ENOENT ENXIO ENODEV".split(), _FILE),
    **dict.fromkeys("EACCES EPERM EROFS ENOSPC EFBIG EAGAIN EMFILE ENOSYS".split(), _FORBIDDEN),
    **dict.fromkeys("ENOTSUP EOPNOTSUPP EXDEV".split(), _FORBIDDEN),
    **dict.fromkeys("ENOTTY ERR_UNKNOWN_FILE_EXTENSION".split(), _SCREEN),
}
_BY_KIND = {
    **dict.fromkeys("gaierror herror ConnectionError URLError".split(), _NETWORK),
    **dict.fromkeys("FileNotFoundError PackageNotFoundError TemplateNotFound".split(), _FILE),
    **dict.fromkeys("PermissionError CalledProcessError".split(), _FORBIDDEN),
    "EOFError": _INPUT,
    "TclError": _SCREEN,
    "FixtureLookupError": "it needs a pytest plugin that the project does not declare",
    "ModuleNotAllowedError": "it imports a module that is not in `sandbox.modules`",
}
_BY_MESSAGE = {
    r"connection refused|network is unreachable|name resolution|could not (?:connect|translate)"
    r"|fetch failed|ECONNREFUSED|EAI_AGAIN|ENOTFOUND|ENETUNREACH": _NETWORK,
    r"no such file|unable to open database|no such table|cannot open shared object|ENOENT"
    r"|\bfile\b.{0,80} (?:does not exist|not found)|nltk\.download|can't find model": _FILE,
    r"can't start new thread|operation not permitted|read-only file system"
    r"|EACCES|EPERM": _FORBIDDEN,
    r"environment variable|api[ _-]?key|credentials|specify a region|must be set": _INPUT,
    r"\$DISPLAY|no display|video device|setupterm|CUDA|NVIDIA"
    r"|^(?:window|document|navigator|localStorage|alert|prompt|Deno|Bun) is not defined": _SCREEN,
    # The static check reports those of these names that no Node has.
    r"^(?:Object|Array|Promise|Map|Math|Error|RegExp|Iterator|fs|util|process)\.\w+ is not a func"
    r"|\.(?:union|intersection|\w*difference|is\w+setOf|toArray|take|drop) is not a func"
    r"|^The requested module 'node:|^No such built-in module"
    r"|^(?:WebSocket|Iterator|Temporal|URLPattern) is not defined": "it may need a newer Node",
    r"optional dependency|async def functions are not natively supported": _NOT_INSTALLED,
}
_READS_STDIN = re.compile(r"\bstdin\b|\binput\(|\bfileinput\b|\b(?:open|readFileSync)\(0\b")
_READS_OUTSIDE = re.compile(
    r"\bargv\b|\benviron\b|\bgetenv\(|\bprocess\.env\b|\bi?r?glob\(|\bos\.(?:walk|listdir)\("
    r"|\b(?:exists|isfile|is_file|existsSync)\(|\bimread\(|\bconfig\w*\.read\("
)
# What follows from an empty string, an empty list or a None where a value was expected.
_EMPTY_INPUT_ERRORS = re.compile(
    r"NoneType|\bNone\b|undefined|''|out of range|not enough values|\bempty\b|No objects"
    r"|Expecting value|end of JSON|by zero|at least one|No section|^$"
)
_SAYS_IT_RAISES = re.compile(r"(?:#|//).*(?:\w(?:Error|Exception)\b|(?i:\b(?:raise|throw)s?\b))")
_MISSING_NAME = re.compile(r"(?:name ')?([\w$]+)'? is not defined")
_MAIN_MODULE = "__main__|program|answer_*"
_MISSING_PACKAGE = re.compile(r"Cannot find (?:module|package) '((?:@[^/']+/)?[^/']*)")


def environment_cause(error: Error, task: RunTask, events: RunEvents) -> str | None:
    """Return why the error may not be the code's fault, or None if it is."""
    if reason := _from_environment(error) or _from_import(error, task):
        return reason
    frames = [(task.scripts[path], line) for path, line in error.frames if path in task.scripts]
    if frames and (reason := _from_excerpt(error, frames)):
        return reason
    if "SyntaxError" in error.kinds and task.runtime.startswith("Python") and not task.as_checked:
        return f"it may need a newer Python than {task.runtime.removeprefix('Python ')}"
    if task.kind == "tests" or {"NameError", "ReferenceError"} & set(error.kinds):
        return None
    # The program caught the sandbox's refusal, and went on without what it wanted.
    if "ImportError" not in error.kinds and (reason := caught_sandbox_error(events)):
        return reason
    return _INPUT if _follows_from_no_input(error, frames, task, events) else None


def timeout_cause(task: RunTask, events: RunEvents) -> str | None:
    """Return why a program that timed out may be right: it serves, or waits for input."""
    if events.is_serving:
        return "it was serving, and waiting for a client"
    asks = any("EOFError" in each.kinds for each in events.raised) or any(
        _READS_STDIN.search(each.text) for each in task.scripts.values()
    )
    if asks and task.example is None:
        return "it kept waiting for input, and none was given"
    return caught_sandbox_error(events)


def caught_sandbox_error(events: RunEvents) -> str | None:
    """Return the cause of an error of the sandbox that the program caught, if any."""
    # Reading to the end of the input is no refusal.
    reasons = (_from_environment(each) for each in events.raised if "OSError" in each.kinds)
    return next(filter(None, reasons), None)


def _from_environment(error: Error) -> str | None:
    for each in (error, *error.causes):
        by_kind = (_BY_KIND[kind] for kind in each.kinds if kind in _BY_KIND)
        if reason := _BY_CODE.get(each.code) or next(by_kind, None):
            return reason
        # These quote the program's own names and values, which may be any words.
        if {"NameError", "AttributeError", "KeyError", "AssertionError"}.isdisjoint(each.kinds):
            for pattern, reason in _BY_MESSAGE.items():
                if re.search(pattern, each.message, re.IGNORECASE):
                    return reason
    is_variable = "KeyError" in error.kinds and error.raised_in.endswith(("/os.py", "<frozen os>"))
    return _INPUT if is_variable else None


def _from_import(error: Error, task: RunTask) -> str | None:
    if found := _MISSING_PACKAGE.match(error.message):
        return None if found[1] in task.importable else f"{_NOT_INSTALLED} or was not given"
    if "ImportError" not in error.kinds:
        return None
    # Inside a library, a failed import is more often an extra or a system library that is absent.
    is_own = error.raised_in in (*task.scripts, "<string>") or "importlib" in error.raised_in
    is_whole = error.module.partition(".")[0] in task.importable
    lacks_name = error.message.startswith("cannot import name") and task.as_checked
    is_alias = re.search(rf"from '(?:{_MAIN_MODULE}|<unknown module name>)'", error.message)
    return None if is_own and (is_whole or lacks_name) and not is_alias else _NOT_INSTALLED


def _from_excerpt(error: Error, frames: list[tuple[RunScript, int]]) -> str | None:
    script = frames[-1][0]
    if not script.is_excerpt:
        return None
    for each, line in frames:
        if each.row(line).quoted or _SAYS_IT_RAISES.search(each.row(line).source):
            return "the answer shows that line failing on purpose"
    if found := _MISSING_NAME.match(error.message):
        name = re.escape(found[1])
        binds = rf"(?m)^(?:(?:async )?def {name}\(|class {name}\b|{name} *=(?!=))"
        if not re.search(binds, script.text):
            return f"it uses `{found[1]}`, which may be the asker's own"
    is_sketch = "SyntaxError" in error.kinds or "ellipsis" in error.message
    if is_sketch or re.match(rf"module '(?:{_MAIN_MODULE})' has no", error.message):
        return "it is an excerpt, which cannot run by itself"
    return None


def _follows_from_no_input(
    error: Error, frames: list[tuple[RunScript, int]], task: RunTask, events: RunEvents
) -> bool:
    lines = [
        text
        for path, script in task.scripts.items()
        for number, text in enumerate(script.lines, 1)
        if not events.reached or events.partial or number in events.reached.get(path, ())
    ]
    ran = "\n".join(lines)
    if task.example is None and _READS_STDIN.search(ran):
        return "AttributeError" not in error.kinds or "NoneType" in error.message
    if not _READS_OUTSIDE.search(ran):
        return False
    last = frames[-1][0].row(frames[-1][1]).source if frames else ""
    is_refusal = re.search(r"\b(?:raise|throw|assert)\b", last) is not None
    return is_refusal or _EMPTY_INPUT_ERRORS.search(error.message) is not None
