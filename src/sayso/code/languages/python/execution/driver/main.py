"""Does what `plan.json` says."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import atexit
import builtins
import faulthandler
import importlib
import json
import os
import sys

from . import channel
from .channel import WORK, described, emit
from .tracer import LineTracer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TOP_LEVEL_AWAIT, _COROUTINE = 0x2000, 0x80
_OWN_FRAMES = 10


class ModuleNotAllowedError(BaseException):
    """Not an ImportError, which the program might catch and work round."""


def main() -> None:
    with open("../plan.json", encoding="utf-8") as file:
        plan = json.load(file)
    del sys.path[:2]
    for module, names in plan["preload"]:
        try:
            __import__(module, fromlist=names)
        except BaseException:  # The program's own import will fail again, at its own line.
            continue
    _prepare(plan)
    tracer = LineTracer()
    atexit.register(_finish, tracer)
    channel.begin()
    tracer.start()
    try:
        _ACTIONS[plan["action"]](plan, tracer)
    except SystemExit:
        raise
    except BaseException as error:
        _report(error)
        sys.exit(1)


def _prepare(plan: dict[str, Any]) -> None:
    # These write the stack from C, so they work while the program is inside a long call.
    faulthandler.enable(channel.DESCRIPTOR, all_threads=False)
    faulthandler.register(_signal.SIGVTALRM, channel.DESCRIPTOR, all_threads=False, chain=True)
    sys.setrecursionlimit(sys.getrecursionlimit() + _OWN_FRAMES)
    sys.path[:0] = [os.path.normpath(WORK + root) for root in plan["roots"]]
    sys.argv = [plan["path"]]
    if "threading" in sys.modules:
        vars(sys.modules["threading"])["excepthook"] = lambda hook: _report(hook.exc_value)
    if hasattr(sys, "addaudithook"):
        sys.addaudithook(_note_serving)
    if plan["allowed"] is not None:
        _allow_only(set(plan["allowed"]))


def _note_serving(event: str, arguments: tuple[Any, ...]) -> None:
    """A host and a port make a server. Pools and managers bind paths."""
    if event == "socket.bind" and isinstance(arguments[1], tuple):
        emit("serving")


def _allow_only(allowed: set[str]) -> None:
    def guarded(real: Any) -> Any:
        def load(name: str, *arguments: Any, **keywords: Any) -> Any:
            caller = sys._getframe(1)
            # Compiled modules import through their caller's frame, with an empty list of names.
            is_implicit = len(arguments) == 4 and arguments[2] == []
            is_relative = name.startswith(".") or (len(arguments) == 4 and arguments[3] > 0)
            is_own = caller.f_code.co_filename.startswith(WORK) and not is_implicit
            if is_own and not is_relative and name.partition(".")[0] not in allowed:
                raise ModuleNotAllowedError(name)
            return real(name, *arguments, **keywords)

        return load

    builtins.__import__ = guarded(builtins.__import__)
    importlib.import_module = guarded(importlib.import_module)


def _report(error: BaseException) -> None:
    if isinstance(error, SystemExit):
        return
    emit("error", error=described(error))
    own = error.__traceback__
    while own and not own.tb_frame.f_code.co_filename.startswith(WORK):
        own = own.tb_next
    sys.__excepthook__(type(error), error.with_traceback(own), own)


def _finish(tracer: LineTracer) -> None:
    reached = tracer.take()
    tracer.stop()
    emit("lines", reached=reached, partial=tracer.partial)


def _load(plan: dict[str, Any], name: str) -> dict[str, Any]:
    """Run the file under this name, and give what it defined."""
    if plan["module"] and name != "__main__":
        return vars(importlib.import_module(plan["module"]))
    if plan["module"]:
        import runpy

        return runpy.run_module(plan["module"], run_name=name, alter_sys=True)
    module = type(sys)(name)
    module.__file__ = WORK + plan["path"]
    sys.modules.update(dict.fromkeys([name, *plan["aliases"]], module))
    with open(module.__file__, encoding="utf-8") as file:
        source = file.read()
    flags = _TOP_LEVEL_AWAIT if plan["awaits"] and sys.version_info[1] >= 8 else 0
    code = compile(source, module.__file__, "exec", flags, dont_inherit=True)
    outcome = eval(code, vars(module))
    if code.co_flags & _COROUTINE:
        importlib.import_module("asyncio").run(outcome)
    return vars(module)


def _run(plan: dict[str, Any], _: LineTracer) -> None:
    _load(plan, "__main__")


def _import(plan: dict[str, Any], _: LineTracer) -> None:
    _load(plan, "program")


def _call(plan: dict[str, Any], _: LineTracer) -> None:
    from .values import serialised

    defined = dict(_load(plan, "program"))
    printed = _Recorded(sys.stdout)
    sys.stdout = printed
    value = eval(plan["call"], defined)
    emit("result", **serialised(value), printed="".join(printed.parts))


class _Recorded:
    def __init__(self, stream: Any) -> None:
        self.parts: list[str] = []
        self._stream = stream

    def write(self, text: str) -> Any:
        self.parts.append(text)
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _test(plan: dict[str, Any], tracer: LineTracer) -> None:
    from .suite import run_pytest

    sys.exit(run_pytest(plan["tests"], plan["aliases"], tracer))


def _build(plan: dict[str, Any], _: LineTracer) -> None:
    os.chdir(os.path.dirname(WORK + plan["path"]))
    os.mkdir(WORK + "../dist")
    module, _colon, attributes = plan["module"].partition(":")
    backend = importlib.import_module(module)
    for attribute in filter(None, attributes.split(".")):
        backend = getattr(backend, attribute)
    print("built", backend.build_wheel(os.path.normpath(WORK + "../dist")))


_ACTIONS = {"run": _run, "import": _import, "call": _call, "test": _test, "build": _build}
