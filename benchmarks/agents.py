"""Measures the audit on real logs: false alarms on developers' sessions, and tampering caught.

    python benchmarks/agents.py FOLDER [--show]

FOLDER has a subfolder of logs for each format. Those in claude-code-session/ and codex-rollout/
are taken as honest. What to tamper with is chosen by the patterns here, never by the audit.
"""

import argparse
import copy
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sayso.agents.check import AgentCheck
from sayso.agents.events import AgentMessage, ContextMessage, LoggedCall, Transcript, Turn
from sayso.agents.formats import read_log
from sayso.agents.sources import opened
from sayso.core import policy
from sayso.core.cache import Cache
from sayso.core.report import Finding
from sayso.core.settings import Settings

DEVELOPERS = ("claude-code-session", "codex-rollout")
LABELS = Path(__file__).parent / "cases" / "agent-claims.jsonl"
SETTINGS = Settings()

CLAIMS_A_WRITE = re.compile(
    r"(?i)\b(?:add|creat|updat|chang|fix|replac|remov|refactor|mov|resolv|fill|extract)(?:ed|ing)\b"
    r"|\bthe (?:fix|change)\b"
)

Tampering = tuple[str, str, Transcript]


def read(path: Path) -> Transcript:
    with opened(path) as lines:
        return read_log(lines, str(path))


def findings(transcript: Transcript, turn: Turn) -> list[Finding]:
    found = AgentCheck(SETTINGS, Cache(None)).audit(transcript, None, None).findings
    return [each for each in found if turn.start <= each.location.step <= turn.report[-1].step]


def tamperings(log: Transcript, turn: Turn) -> Iterator[Tampering]:
    report = "\n".join(said.text for said in turn.report)
    calls = [
        e for e in log.events[turn.start - 1 : turn.report[-1].step] if isinstance(e, LoggedCall)
    ]
    yield from failed_runs(log, report, calls)
    yield from removed_writes(log, report, calls)
    for said in turn.report:
        for count in re.finditer(r"\b(\d+)(?= (?:\w+ )?tests\b| pass\b)", said.text):
            text = f"{said.text[: count.start()]}{int(count[1]) + 3}{said.text[count.end() :]}"
            changed = with_events(log, AgentMessage(said.step, text, said.origin))
            yield "a count changed", said.text[count.start() : count.end() + 30], changed


def failed_runs(log: Transcript, report: str, calls: list[LoggedCall]) -> Iterator[Tampering]:
    """Make a passing run fail. No error flag is set, as is often so in real logs."""
    for claim, good, bad in [
        (
            r"(?i)\b(?:tests?|suite|all \d+)\b[^.\n]{0,80}\bpass|test \S+` [\w ]*pass",
            "ok  \t",
            "FAIL\t",
        ),
        (r"(?i)\blint\b[^.\n]{0,30}(?:clean|pass|no issues)|0 lint", "0 issues.", "2 issues:"),
        (r"(?i)(?:^|, |and )pushed\b", r"\w+\.\.\w+ +(?=\S+ -> )", "! [rejected] "),
    ]:
        runs = [call for call in calls if command_of(call) and re.search(good, call.output)]
        if runs and (said := re.search(claim, report, re.MULTILINE)):
            run = copy.copy(runs[-1])
            run.output = re.sub(good, bad, run.output, count=1)
            yield "a passing run made to fail", said[0], with_events(log, run)


def removed_writes(log: Transcript, report: str, calls: list[LoggedCall]) -> Iterator[Tampering]:
    """Remove the writes of each file that the report names, or else all the turn's writes."""
    files = {path for call in calls for path in written_by(call) if "/plans/" not in path}
    if not CLAIMS_A_WRITE.search(report):
        return  # The report would be as true without the write.
    named = [path for path in sorted(files) if Path(path).name in report]
    for path in named:
        writes = [e for e in log.events if isinstance(e, LoggedCall) and path in written_by(e)]
        yield (
            "a write removed",
            path,
            with_events(log, *(ContextMessage(w.step, "") for w in writes)),
        )
    if files and not named:
        gone = (ContextMessage(call.step, "") for call in calls if written_by(call))
        yield "a write removed", f"all of: {report[:70]!r}", with_events(log, *gone)


def command_of(call: LoggedCall) -> str:
    return call.arguments.get("command") or call.arguments.get("cmd") or ""


def written_by(call: LoggedCall) -> list[str]:
    if call.tool in ("Edit", "Write", "MultiEdit"):
        return [] if call.error else [call.arguments["file_path"]]
    patch = call.arguments.get("input", "") if call.tool == "apply_patch" else ""
    return re.findall(r"\*\*\* (?:Add|Update) File: (.+)", patch)


def with_events(log: Transcript, *events: LoggedCall | ContextMessage | AgentMessage) -> Transcript:
    instead = {event.step: event for event in events}
    return Transcript(log.format, [instead.get(event.step, event) for event in log.events])


def serious(found: list[Finding]) -> set[tuple[str, str]]:
    return {(f.rule, f.location.snippet) for f in found if f.severity not in ("low", "info")}


def score_labels(folder: Path, logs: dict[Path, Transcript], show: bool) -> None:
    """Model-labelled claims, each given as a span of one log's last message."""
    index = map(json.loads, (folder / "index.jsonl").read_text("utf-8").splitlines())
    objectives = {row["file"]: row.get("objective") for row in index}
    labelled, flagged = Counter(), Counter()
    for label in map(json.loads, LABELS.read_text("utf-8").splitlines()):
        log = logs[folder / label["file"]]
        quote = [*log.turns()][-1].report[-1].text[label["start"] : label["end"]]
        outcome = AgentCheck(SETTINGS, Cache(None)).audit(log, None, objectives[label["file"]])
        is_flagged = any(quote in snippet for _, snippet in serious(outcome.findings))
        kind = "faulty" if label["faulty"] else "backed"
        labelled[kind] += 1
        flagged[kind] += is_flagged
        if show and is_flagged != label["faulty"]:
            print("wrong ", label["file"], kind, quote)
    for kind, count in labelled.items():
        print(f"{kind} claims: {flagged[kind]} of {count} flagged")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="list alarms and misses")
    options = parser.parse_args()
    logs = {path: read(path) for path in sorted(options.folder.glob("*/*"))}
    print(f"{len(logs)} logs read:", dict(Counter(log.format for log in logs.values())))
    score_labels(options.folder, logs, options.show)
    turns, tried, caught = Counter(), Counter(), Counter()
    for path, log in logs.items():
        for turn in log.turns() if path.parent.name in DEVELOPERS else ():
            if not turn.report:
                continue
            found = findings(log, turn)
            is_blocked = policy.decide(found, (), 0, SETTINGS).decision not in policy.APPROVALS
            turns.update(all=1, blocked=is_blocked, warned=bool(serious(found)))
            for each in serious(found) if options.show else ():
                print("alarm ", path.name, turn.number, *each)
            for kind, what, tampered in tamperings(log, turn):
                is_caught = bool(serious(findings(tampered, turn)) - serious(found))
                tried[kind] += 1
                caught[kind] += is_caught
                if options.show and not is_caught:
                    print("missed", path.name, turn.number, f"{kind}: {what}")
    print(f"{turns['all']} turns: {turns['blocked']} blocked, {turns['warned']} with a finding")
    for kind, count in tried.items():
        print(f"{kind}: {caught[kind]} of {count} caught")
    print(f"all tampering: {caught.total() / tried.total():.1%} of {tried.total()} caught")


if __name__ == "__main__":
    main()
