"""The parent of a job that has no PID namespace: it confines the job, and kills it if sayso dies.

Run as a script. It imports little, since every run waits for it.
"""

import _signal  # type: ignore[import-not-found]  # `signal` would import `enum`.
import marshal
import os
import resource
import select
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FAILED = 125

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_SET_SECCOMP, _SET_SECUREBITS, _SET_SUBREAPER, _NO_NEW_PRIVILEGES, _AMBIENT = 22, 28, 36, 38, 47
_KEEP_CAPABILITIES_AS_SET = 0b1111
_READ_SEARCH = 2


def _call(function: str, *arguments: "int | bytes | None") -> int:
    import ctypes

    wide = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(ctypes.CDLL(None, use_errno=True), function)(*wide)
    if result < 0:
        raise OSError(f"{function}({arguments[0]!r}): {os.strerror(ctypes.get_errno())}")
    return result


def _pack(size: int, *numbers: int) -> bytes:
    return b"".join(number.to_bytes(size, sys.byteorder) for number in numbers)


def landlock_version() -> int:
    try:
        return _call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def _drop_privileges(user: int) -> None:
    """Switch to the user, keeping the right to search folders: the interpreter may be in /root.

    Landlock still decides what can be opened.
    """
    _call("prctl", _SET_SECUREBITS, _KEEP_CAPABILITIES_AS_SET, 0, 0, 0)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    kept = 1 << _READ_SEARCH
    _call("capset", _pack(4, 0x20080522, 0), _pack(4, kept, kept, kept, 0, 0, 0))
    _call("prctl", _AMBIENT, 2, _READ_SEARCH, 0, 0)


def _confine(plan: "dict[str, Any]") -> None:
    import ctypes

    ruleset = _call("syscall", _CREATE_RULESET, _pack(8, plan["handled"], 0, plan["scoped"]), 24, 0)
    for path, rights in plan["paths"]:
        # Left open until the exec: /proc forgets a folder that nothing holds.
        handle = os.open(path, os.O_PATH)
        _call("syscall", _ADD_RULE, ruleset, 1, _pack(8, rights) + _pack(4, handle), 0)
    if plan["user"]:
        _drop_privileges(plan["user"])
    _call("prctl", _NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    _call("syscall", _RESTRICT_SELF, ruleset, 0)
    program = ctypes.create_string_buffer(plan["filter"])
    header = _pack(8, len(plan["filter"]) // 8, ctypes.addressof(program))
    _call("prctl", _SET_SECCOMP, 2, header, 0, 0)


def _exec_job(plan: "dict[str, Any]") -> None:
    try:
        os.close(plan["lifeline"])
        for name, wanted in plan["resources"].items():
            kind = getattr(resource, f"RLIMIT_{name.upper()}")
            ceiling = resource.getrlimit(kind)[1]
            value = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
            resource.setrlimit(kind, (value, value))
        if "filter" in plan:
            _confine(plan)
        for number in (_signal.SIGPIPE, _signal.SIGXFSZ):  # Python had these ignored.
            _signal.signal(number, _signal.SIG_DFL)
        os.execv(plan["command"][0], plan["command"])
    except BaseException as error:
        print(f"sandbox: {error}", file=sys.stderr, flush=True)
    os._exit(FAILED)


def _supervise(plan: "dict[str, Any]") -> None:
    if "filter" in plan:
        _call("prctl", _SET_SUBREAPER, 1, 0, 0, 0)  # Orphans stay in the tree that is measured.
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    _signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    _signal.signal(_signal.SIGCHLD, lambda *_: None)
    if not (job := os.fork()):
        _exec_job(plan)
    # Only sayso holds the other end of the lifeline, so it closes however sayso ends.
    while plan["lifeline"] not in select.select([plan["lifeline"], woken], [], [])[0]:
        os.read(woken, 4096)
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == job:
                code = os.waitstatus_to_exitcode(ended[1])
                _kill_group_later()
                os._exit(code if code >= 0 else 128 - code)
    os.killpg(0, _signal.SIGKILL)


def _kill_group_later() -> None:
    """Kill the process group after a second, in case sayso dies before it does so."""
    if not os.fork():
        select.select([], [], [], 1)
        os.killpg(0, _signal.SIGKILL)


if __name__ == "__main__":
    _supervise(marshal.loads(bytes.fromhex(sys.argv[1])))
