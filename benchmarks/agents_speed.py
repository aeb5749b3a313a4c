"""Times `sayso audit` on large logs, beside a program that only parses the same JSON.

    python benchmarks/agents_speed.py FOLDER

The logs are the sessions in FOLDER/claude-code-session/, joined and repeated with fresh ids.
"""

import argparse
import itertools
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import services

PEER = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"


def build(sessions: list[bytes], target: Path, megabytes: int) -> None:
    with target.open("wb") as file:
        for number, session in enumerate(itertools.cycle(sessions)):
            file.write(re.sub(rb'"uuid": ?"|"toolu_', rb"\g<0>%d-" % number, session))
            if file.tell() >= megabytes * 1e6:
                return


def measure(*arguments: object) -> str:
    """Return the best of three runs."""
    runs = []
    for _ in range(3):
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            sys.exit("the run failed")
        runs.append(
            (time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
        )
    wall, cpu, memory = map(min, zip(*runs, strict=True))
    return f"{wall:.2f} s ({cpu:.2f} s of CPU), {memory / 1024:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    paths = sorted(parser.parse_args().folder.glob("claude-code-session/*.jsonl"))
    sessions = [path.read_bytes().rstrip() + b"\n" for path in paths]
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log.jsonl")
        for megabytes in (5, 50):
            build(sessions, log, megabytes)
            size = f"{log.stat().st_size / 1e6:.1f} MB"
            print(f"{size}, sayso audit: {measure('-m', 'sayso', 'audit', log)}")
            print(f"{size}, json.loads alone: {measure('-c', PEER, log)}")


if __name__ == "__main__":
    services.turn_off()
    main()
