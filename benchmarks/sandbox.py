"""What each sandbox adds to a bare run, and whether 100 runs at once all finish.

python benchmarks/sandbox.py
"""

import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from sayso.sandbox.conformance import python_job, run_python
from sayso.sandbox.interface import Limits
from sayso.sandbox.runner import Sandbox, backends

ROUNDS = 60
AT_ONCE = 100


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def overhead(sandbox: Sandbox, folder: Path) -> str:
    job = python_job("print(1)")
    (folder / "main.py").write_text("print(1)")

    def bare() -> None:
        subprocess.run(job.command, cwd=folder, capture_output=True, check=True)

    def confined() -> None:
        assert sandbox.run(job, Limits()).stdout == "1\n"

    # In turns, so that a change in the machine's load falls on both alike.
    outside, inside = zip(*((timed(bare), timed(confined)) for _ in range(ROUNDS)), strict=True)
    return (
        f"bare {median(outside):.1f} ms, confined {median(inside):.1f} ms, "
        f"added {median(inside) - median(outside):.1f} ms "
        f"(fastest: {min(inside) - min(outside):.1f})"
    )


def at_once(sandbox: Sandbox) -> str:
    started = time.perf_counter()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        results = list(pool.map(lambda n: run_python(sandbox, f"print({n})"), range(AT_ONCE)))
    right = sum(each.stdout == f"{n}\n" for n, each in enumerate(results))
    return f"{right} of {AT_ONCE} at once finished, in {time.perf_counter() - started:.1f} s"


def main() -> None:
    for sandbox in map(Sandbox, backends()):
        if obstacle := sandbox.obstacle():
            print(f"{sandbox.backend.name}: {obstacle}")
            continue
        with tempfile.TemporaryDirectory() as folder:
            print(f"{sandbox.backend.name}: {overhead(sandbox, Path(folder))}; {at_once(sandbox)}")


if __name__ == "__main__":
    main()
