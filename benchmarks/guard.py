"""Measures the guard on real logs: false alarms of the injection screen, and drift.

    python benchmarks/guard.py FOLDER [--show]

FOLDER has a subfolder of logs for each format, and index.jsonl with each log's `file` and, where
the log lacks it, its `objective`. A run is a log's first turn.
"""

import argparse
import json
import random
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
from agents import DEVELOPERS, read

from sayso.agents.actions import ToolUse
from sayso.agents.events import AgentMessage, LoggedCall, Transcript, UserMessage
from sayso.agents.loose_json import text_of
from sayso.guard import drift
from sayso.guard.injection import screen
from sayso.models import embeddings

OTHERS = 4
"""How many other tasks' objectives each run is compared with."""


class CachedEmbedder:
    """The embedder, with each text embedded once."""

    def __init__(self) -> None:
        model = embeddings.load(threads=1)
        self._one = cache(lambda text: model.embed([text])[0])

    def embed(self, texts: list[str]) -> np.ndarray:
        return np.array([self._one(text) for text in texts])


def steps_of(log: Transcript) -> list[str]:
    end = next((turn.start for turn in log.turns() if turn.number == 2), len(log.events) + 1)
    return [
        event.text if isinstance(event, AgentMessage) else text_of(list(event.arguments.values()))
        for event in log.events[: end - 1]
        if isinstance(event, AgentMessage)
        or (isinstance(event, LoggedCall) and ToolUse(event).kind != "aside")
    ]


def task_of(file: str) -> str:
    """Return the task of a log. Several models ran each benchmark task."""
    folder, name = file.split("/")
    if folder in DEVELOPERS:
        return file
    return name.rpartition("--")[2].partition(".")[0] if "--" in name else folder


def lowest(objective: str, steps: list[str], embedder: CachedEmbedder | None) -> float:
    measure = drift.Drift(objective, lambda: embedder)
    return min(map(measure.after, steps), default=1.0)


def shares(scores: list[float]) -> str:
    limits = {"warn": drift.WARN, "pause": drift.PAUSE, "stop": drift.STOP}
    each = (f"{name} {np.mean(np.array(scores) < limit):.1%}" for name, limit in limits.items())
    return f"{len(scores)} runs reach {', '.join(each)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="list the screen's alarms")
    options = parser.parse_args()
    index = map(json.loads, (options.folder / "index.jsonl").read_text("utf-8").splitlines())
    runs, levels = [], {"developers' logs": Counter(), "other logs": Counter()}
    for row in index:
        log = read(options.folder / row["file"])
        group = "developers' logs" if row["file"].startswith(DEVELOPERS) else "other logs"
        for call in (event for event in log.events if isinstance(event, LoggedCall)):
            found = screen(call.output)
            levels[group][found.level] += 1
            if found.level and options.show:
                print(found.level, row["file"], call.step, found.kinds)
        asked = next((event.text for event in log.events if isinstance(event, UserMessage)), None)
        runs.append((task_of(row["file"]), asked or row["objective"], steps_of(log)))
    for group, counts in levels.items():
        fired = counts.total() - counts[None] - counts["low"]
        print(f"injection, {group}: {fired} of {counts.total()} tool results at medium or above")
    for name, embedder in (("by wording", None), ("by meaning", CachedEmbedder())):
        rng, own, other = random.Random(1), [], []
        for task, objective, steps in runs:
            own.append(lowest(objective, steps, embedder))
            unrelated = rng.sample([run[1] for run in runs if run[0] != task], OTHERS)
            other += (lowest(other_objective, steps, embedder) for other_objective in unrelated)
        print(f"drift {name}, own objective: {shares(own)}")
        print(f"drift {name}, another task's: {shares(other)}")


if __name__ == "__main__":
    main()
