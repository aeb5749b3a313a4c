"""System-call filters, as classic BPF. libseccomp would be one more thing to install."""

import errno
import os
import socket
import struct
from functools import cache

_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
# Numbers on x86-64 and on 64-bit Arm, which lacks some of the older calls.
_NUMBERS: dict[str, tuple[int, int | None]] = {
    "add_key": (248, 217),
    "bpf": (321, 280),
    "chmod": (90, None),
    "chown": (92, None),
    "clone": (56, 220),
    "clone3": (435, 435),
    "fallocate": (285, 47),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "fchown": (93, 55),
    "fchownat": (260, 54),
    "fcntl": (72, 25),
    "fremovexattr": (199, 16),
    "fsetxattr": (190, 7),
    "futimesat": (261, None),
    "inotify_add_watch": (254, 27),
    "io_uring_setup": (425, 425),
    "ioctl": (16, 29),
    "ioprio_set": (251, 30),
    "keyctl": (250, 219),
    "kill": (62, 129),
    "lchown": (94, None),
    "lremovexattr": (198, 15),
    "lsetxattr": (189, 6),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "mount": (165, 40),
    "mq_open": (240, 180),
    "mq_unlink": (241, 181),
    "msgctl": (71, 187),
    "msgget": (68, 186),
    "msgrcv": (70, 188),
    "msgsnd": (69, 189),
    "open_by_handle_at": (304, 265),
    "perf_event_open": (298, 241),
    "pidfd_send_signal": (424, 424),
    "prlimit64": (302, 261),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "ptrace": (101, 117),
    "removexattr": (197, 14),
    "request_key": (249, 218),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
    "sched_setaffinity": (203, 122),
    "sched_setattr": (314, 274),
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
    "semctl": (66, 191),
    "semget": (64, 190),
    "semop": (65, 193),
    "semtimedop": (220, 192),
    "setns": (308, 268),
    "setpgid": (109, 154),
    "setpriority": (141, 140),
    "setsid": (112, 157),
    "setxattr": (188, 5),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "shmget": (29, 194),
    "socket": (41, 198),
    "socketpair": (53, 199),
    "tgkill": (234, 131),
    "tkill": (200, 130),
    "unshare": (272, 97),
    "userfaultfd": (323, 282),
    "utime": (132, None),
    "utimensat": (280, 88),
    "utimes": (235, None),
}
_FIRST_UNKNOWN = 453
"""Later calls, and those of the x32 interface, are reported as not implemented."""

_DENIED = """add_key bpf keyctl mount open_by_handle_at perf_event_open process_vm_readv
    process_vm_writev ptrace request_key sched_setaffinity setns unshare userfaultfd""".split()
# Libraries fall back when these are absent. Most would hold memory that no process shows.
_NOT_IMPLEMENTED = (
    "clone3 io_uring_setup memfd_create memfd_secret mq_open msgget semget shmget".split()
)
# Without namespaces these reach the user's other files and processes, and Landlock lets them.
_UNSAFE = """chown fchown fchownat lchown setxattr lsetxattr fsetxattr removexattr lremovexattr
    fremovexattr utime utimes utimensat futimesat inotify_add_watch ioprio_set setpriority
    sched_setattr sched_setparam sched_setscheduler mq_unlink msgctl msgrcv msgsnd semctl semop
    semtimedop shmat shmctl""".split()
# Ordinary programs make these calls in passing, so they succeed and do nothing. Every process
# thus stays in one group, which a single signal ends.
_IGNORED = "chmod fchmod fchmodat fchmodat2 setpgid setsid".split()
_SIGNALS = "kill tkill tgkill pidfd_send_signal rt_sigqueueinfo rt_tgsigqueueinfo".split()

_LOAD, _AND, _RETURN = 0x20, 0x54, 0x06
_IF_EQUAL, _IF_AT_LEAST = 0x15, 0x35
_ALLOW, _FAIL, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_NEW_USER_NAMESPACE = 0x10000000
_SET_OWNER_FCNTLS, _SET_OWNER_IOCTLS = (8, 15), (0x8901, 0x8902)

Code = list[tuple[int, int, int, int]]


def unsupported_machine() -> str | None:
    machine = os.uname().machine
    return None if machine in _ARCHITECTURES else f"sayso has no system-call filter for {machine}"


@cache
def namespace_filter() -> bytes:
    """Return the filter for a job that has its own namespaces."""
    families = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK)
    return _assemble(_common() | {"socket": _only(0, families)})


@cache
def shared_filter(network: bool, signals: bool) -> bytes:
    """Return the filter for a job without namespaces. `signals` means that Landlock scopes them."""
    rules = _common() | dict.fromkeys(_UNSAFE, _fail(errno.EPERM))
    rules |= dict.fromkeys(_IGNORED, _fail(0))
    rules["socket"] = _only(0, (socket.AF_INET, socket.AF_INET6) if network else ())
    # One end of a datagram pair can still write to any socket file.
    rules["socketpair"] = _only(1, (socket.SOCK_STREAM, socket.SOCK_SEQPACKET), mask=0xF)
    rules["prlimit64"] = _only(0, (0,))
    if not signals:
        rules |= dict.fromkeys(_SIGNALS, _fail(errno.EPERM))
        rules |= {"fcntl": _except(1, _SET_OWNER_FCNTLS), "ioctl": _except(1, _SET_OWNER_IOCTLS)}
    return _assemble(rules)


def _common() -> dict[str, Code]:
    return {
        **dict.fromkeys(_DENIED, _fail(errno.EPERM)),
        **dict.fromkeys(_NOT_IMPLEMENTED, _fail(errno.ENOSYS)),
        "fallocate": _fail(errno.EOPNOTSUPP),  # It fills a disk faster than a watchdog looks.
        "clone": _only(0, (0,), mask=_NEW_USER_NAMESPACE),
    }


def _fail(number: int) -> Code:
    return [(_RETURN, 0, 0, _FAIL | number)]


def _only(argument: int, values: tuple[int, ...], mask: int = 0xFFFFFFFF) -> Code:
    return _by_argument(argument, mask, values, _ALLOW, _FAIL | errno.EPERM)


def _except(argument: int, values: tuple[int, ...]) -> Code:
    return _by_argument(argument, 0xFFFFFFFF, values, _FAIL | errno.EPERM, _ALLOW)


def _by_argument(argument: int, mask: int, values: tuple[int, ...], then: int, other: int) -> Code:
    code = [(_LOAD, 0, 0, 16 + 8 * argument), (_AND, 0, 0, mask)]
    for value in values:
        code += [(_IF_EQUAL, 0, 1, value), (_RETURN, 0, 0, then)]
    return [*code, (_RETURN, 0, 0, other)]


def _assemble(rules: dict[str, Code]) -> bytes:
    column, architecture = _ARCHITECTURES[os.uname().machine]
    code = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, architecture), (_RETURN, 0, 0, _KILL)]
    code += [(_LOAD, 0, 0, 0), (_IF_AT_LEAST, 0, 1, _FIRST_UNKNOWN), *_fail(errno.ENOSYS)]
    for name, rule in rules.items():
        if (number := _NUMBERS[name][column]) is not None:
            code += [(_IF_EQUAL, 0, len(rule), number), *rule]
    code.append((_RETURN, 0, 0, _ALLOW))
    return b"".join(struct.pack("HBBI", *instruction) for instruction in code)
