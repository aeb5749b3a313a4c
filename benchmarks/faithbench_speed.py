"""Time and memory of `sayso benchmark evaluate faithbench`, from a new process.

    python benchmarks/faithbench_speed.py DATA [--repeats 5]

DATA is a copy of the FaithBench repository. Memory is the most that the command and its worker
processes held together.
"""

import argparse
import contextlib
import statistics
import subprocess
import sys
import tempfile
import time

import psutil
import services

from sayso.benchmarks.faithbench.data import load_items
from sayso.core.settings import Settings


def evaluate(data, workers):
    """Return wall-clock seconds, CPU seconds and megabytes."""
    with tempfile.TemporaryDirectory() as results:
        words = ["benchmark", "evaluate", "faithbench", "--data", data, "--results", results]
        command = [sys.executable, "-m", "sayso", *words, "--workers", str(workers)]
        started, spent, most = time.perf_counter(), children_cpu(), 0
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children()]
                most = max(most, sum(each.memory_info().rss for each in family))
            time.sleep(0.1)
        if process.returncode:
            sys.exit(f"the command ended with status {process.returncode}")
        return time.perf_counter() - started, children_cpu() - spent, most / 2**20


def children_cpu():
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    started = time.perf_counter()
    count = len(load_items(arguments.data, Settings()))
    print(f"loading {count} items: {time.perf_counter() - started:.2f} s")
    for workers in (4, 1):
        runs = [evaluate(arguments.data, workers) for _ in range(arguments.repeats)]
        clock, cpu, memory = (statistics.median(column) for column in zip(*runs, strict=True))
        print(
            f"--workers {workers}: {clock:.1f} s ({min(runs)[0]:.1f} to {max(runs)[0]:.1f}), "
            f"{count / clock:.0f} items a second, {cpu:.1f} s of CPU, {memory:.0f} MB"
        )


if __name__ == "__main__":
    services.turn_off()
    main()
