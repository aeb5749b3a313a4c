"""Files of cases, and batches that run while a test does something to them."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from command import COMMAND

_OF_THE_MOMENT = {"id", "created_at", "duration_ms"}


def case(name, package="example-tides"):
    return json.dumps({"id": name, "response": f"Run `pip install {package}`."}, ensure_ascii=False)


def reports_in(name="out.jsonl"):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def lines_written(name="out.jsonl"):
    return Path(name).read_bytes().count(b"\n") if Path(name).exists() else 0


def timeless(value):
    """A report without what differs between two checks of the same case."""
    if isinstance(value, dict):
        return {key: timeless(each) for key, each in value.items() if key not in _OF_THE_MOMENT}
    return list(map(timeless, value)) if isinstance(value, list) else value


@contextmanager
def batch_running(*arguments):
    command = [*COMMAND, "batch", "in.jsonl", "--output", "out.jsonl", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()
