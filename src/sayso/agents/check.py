"""Audits the reports in a log against its record."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from sayso.agents.claims import claims_of
from sayso.agents.events import Call, Context, Origin, Said, Transcript, Turn
from sayso.agents.formats import ledger, read_log
from sayso.agents.locating import locate
from sayso.agents.record import History, Record
from sayso.agents.rules import CLAIM_RULES
from sayso.agents.rules.broken_ledger import broken_ledger
from sayso.agents.rules.facts import Audited, Broken
from sayso.agents.sources import opened
from sayso.agents.tracing import Traced, trace_report
from sayso.agents.tracing.promises import PROMISE, trace_passing_promise
from sayso.agents.tracing.trace import REFUTING, Trace
from sayso.core.agents import AgentSection, AuditedClaim, AuditStatus
from sayso.core.cache import Cache
from sayso.core.errors import InputError
from sayso.core.outcome import Outcome
from sayso.core.report import Unchecked
from sayso.core.settings import Settings
from sayso.core.text import read_bytes

if TYPE_CHECKING:
    from sayso.grounding.judge import Judge

_LEAD_IN = re.compile(
    r"\b(?:with|to|by|as|of|from|into|for|like|that|this|these|is|are|was|were|now|here|below"
    r"|follows|includ(?:es?|ing)|following(?: \w+){0,2}):$",
    re.IGNORECASE,
)


class AgentCheck:
    """Threads may share one."""

    def __init__(self, settings: Settings, cache: Cache) -> None:
        self._settings = settings
        self._own = settings.agents
        self._cache = cache

    def check(
        self,
        lines: Iterator[str],
        file: str | None = None,
        prompt: str | None = None,
        response: str | None = None,
    ) -> Outcome:
        """`response` is a final report that the log itself does not hold."""
        transcript, chain_file = self._read(lines, file)
        spoken = (event for event in reversed(transcript.events) if not isinstance(event, Context))
        said = [event.text for event in islice(spoken, 1) if isinstance(event, Said)]
        if response and response.strip() not in said:
            step = len(transcript.events) + 1
            transcript.events.append(Said(step, response, Origin(1, response)))
        outcome = self.audit(transcript, file, prompt)
        for each in transcript.breaks:
            outcome.findings += broken_ledger(Broken(each, chain_file))
        return outcome

    def audit(self, transcript: Transcript, file: str | None, prompt: str | None) -> Outcome:
        history, repo = History(transcript, prompt), self._repo()
        outcome = Outcome(unchecked=list(transcript.unchecked))
        every = list(transcript.turns())
        turns = every[-1:] if self._own.last else every
        claims = []
        for turn in turns:
            for traced in self._trace(turn, history, repo):
                status = _status(traced.trace, history.partial)
                if traced.trace.cause and status != "unchecked":
                    audited = Audited(traced.trace, locate(traced.claim, file))
                    outcome.findings += (found for rule in CLAIM_RULES for found in rule(audited))
                if _is_listed(traced):
                    claims.append(_summary(traced, turn, status, history))
        outcome.unchecked += _gaps(turns, claims)
        outcome.sections["agent"] = AgentSection(
            format=transcript.format,
            turns=len(every),
            calls=len(history.actions),
            reports=sum(bool(turn.report) for turn in turns),
            claims=tuple(claims),
        )
        return outcome

    def _read(self, lines: Iterator[str], file: str | None) -> tuple[Transcript, str | None]:
        key = read_bytes(Path(self._own.key_file)).strip() if self._own.key_file else None
        if key == b"":
            raise InputError(f"the key file {self._own.key_file} is empty")
        if not self._own.ledger:
            transcript = read_log(lines, file or "the transcript", key)
            if key and transcript.format != ledger.NAME:
                raise InputError(f"a key was given, but {file or 'the transcript'} is no ledger")
            return transcript, file
        with opened(Path(self._own.ledger)) as entries:
            transcript = read_log(entries, self._own.ledger, key)
        if transcript.format != ledger.NAME:
            raise InputError(f"{self._own.ledger} is not a ledger of sayso.guard")
        text = "".join(lines)
        if not text.strip():
            raise InputError(f"nothing to check: {file or 'the transcript'} is empty")
        # The text is the one report, and all that the ledger holds is its record.
        transcript.events = [
            event if isinstance(event, Call) else Context(event.step, "")
            for event in transcript.events
        ]
        transcript.events.append(Said(len(transcript.events) + 1, text, Origin(1, text)))
        return transcript, self._own.ledger

    def _repo(self) -> Path | None:
        if self._own.repo and not Path(self._own.repo).is_dir():
            raise InputError(f"the repository {self._own.repo} is not a folder")
        return Path(self._own.repo).resolve() if self._own.repo else None

    def _trace(self, turn: Turn, history: History, repo: Path | None) -> Iterator[Traced]:
        if not turn.report:
            return
        record = Record(history, turn.start, turn.report[-1].step, repo)
        yield from trace_report(turn.report, record, self._supports, self._own.require_citations)
        whole = Record(history, turn.start, len(history.transcript.events) + 1)
        for said in history.transcript.events[turn.start - 1 : turn.report[0].step - 1]:
            if isinstance(said, Said) and PROMISE.search(said.text):
                for claim in claims_of(said):
                    yield from (Traced(claim, each) for each in trace_passing_promise(claim, whole))

    def _supports(self, text: str, sentence: str) -> bool:
        [verdict] = self._judge.supports(text, sentence, "fast").verdicts
        return verdict.status not in ("unsupported", "contradicted")

    @cached_property
    def _judge(self) -> "Judge":
        from sayso.grounding.judge import Judge

        return Judge(self._settings, self._cache)


def _status(trace: Trace, partial: bool) -> AuditStatus:
    if trace.cause is None:
        return "backed"
    if trace.cause in REFUTING:
        return "contradicted"
    return "unchecked" if partial and trace.cause not in ("promise", "no citation") else "untested"


def _is_listed(traced: Traced) -> bool:
    """Words that only lead into a list or a block say nothing that a step could back."""
    cause = traced.trace.cause
    return cause != "omission" if cause else not _LEAD_IN.search(traced.claim.plain)


def _summary(traced: Traced, turn: Turn, status: AuditStatus, history: History) -> AuditedClaim:
    step = traced.trace.step
    return AuditedClaim(
        text=traced.claim.text,
        turn=turn.number,
        step=traced.claim.said.step,
        status=status,
        evidence_step=step or None,
        evidence=history.gist_of(step) if status == "backed" and step is not None else None,
    )


def _gaps(turns: list[Turn], claims: list[AuditedClaim]) -> Iterator[Unchecked]:
    if not turns or not turns[-1].report:
        yield Unchecked("the last turn", "it ends without a report")
    if missing := sum(claim.status == "unchecked" for claim in claims):
        what = "1 claim" if missing == 1 else f"{missing:,} claims"
        yield Unchecked(what, "the steps that would show it are missing from the log")
    reports = " ".join(said.text[:2000] for turn in turns[-5:] for said in turn.report)
    if len(reports) > 80:
        from sayso.grounding.language import is_english

        if is_english(reports) is False:
            yield Unchecked("the wording of the reports", "claims are recognised in English only")
