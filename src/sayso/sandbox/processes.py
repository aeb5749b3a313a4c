"""Measures the resources that a process tree uses."""

import os
import re
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

_PRIVATE = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)", re.MULTILINE)
_SHARE = re.compile(rb"^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+)", re.MULTILINE)


class Process(Struct, frozen=True):
    pid: int
    threads: int
    memory: int
    """In bytes. Pages of files are left out, since the kernel can drop them."""
    cpu: float
    """In seconds, with that of the children that it has waited for."""
    queued: float
    """Seconds spent ready to run, while something else had the core."""


def tree(root: int) -> list[Process]:
    """Return the process and all its descendants, parents first."""
    if not Path("/proc/thread-self/children").exists():
        return _portable_tree(root)
    found, pending = [], [root]
    for pid in pending:
        with suppress(OSError, IndexError):  # It ended meanwhile.
            threads = os.listdir(f"/proc/{pid}/task")  # noqa: PTH208 (called 100 times a second)
            for thread in threads:
                pending += map(int, _read(f"/proc/{pid}/task/{thread}/children").split())
            # A first thread that has ended shows no memory.
            status = (_read(f"/proc/{pid}/task/{thread}/status") for thread in threads)
            memory = next(filter(None, (_kilobytes(_PRIVATE, each) for each in status)), 0)
            ticks = _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()[11:15]
            cpu = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
            queued = int((_read(f"/proc/{pid}/schedstat") or b"0 0").split()[1]) / 1e9
            found.append(Process(pid, len(threads), memory, cpu, queued))
    return found


def proportional_memory(processes: list[Process]) -> int:
    """Return their proportional set size, which counts shared pages once. It is slower to read."""
    return sum(
        _kilobytes(_SHARE, _read(f"/proc/{each.pid}/smaps_rollup")) or each.memory
        for each in processes
    )


def deleted_files(processes: list[Process]) -> int:
    """Return the size of the deleted files that they still have open."""
    sizes = {}
    for process in processes:
        with suppress(OSError):
            for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
                with suppress(OSError):
                    if (status := descriptor.stat()).st_nlink == 0:
                        sizes[status.st_ino] = status.st_blocks * 512
    return sum(sizes.values())


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            return file.readall()
    except OSError:
        return b""


def _kilobytes(pattern: re.Pattern[bytes], text: bytes) -> int:
    return 1024 * sum(map(int, pattern.findall(text)))


def _portable_tree(root: int) -> list[Process]:
    import psutil

    found = []
    with suppress(psutil.Error):
        first = psutil.Process(root)
        for each in (first, *first.children(recursive=True)):
            with suppress(psutil.Error), each.oneshot():
                memory, cpu = each.memory_info().rss, sum(each.cpu_times()[:4])
                found.append(Process(each.pid, each.num_threads(), memory, cpu, 0))
    return found
