"""Audits the reports in a log against its record."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from sayso.agents import unknowns
from sayso.agents.claims import Claim as Sentence
from sayso.agents.claims import claims_of
from sayso.agents.clauses import Splitter
from sayso.agents.events import Call, Context, Origin, Said, Transcript, Turn
from sayso.agents.formats import ledger, read_log
from sayso.agents.locations import Locator, locate_unread
from sayso.agents.record import History, Record
from sayso.agents.results import is_foreign, is_listed, result_of, status_of, untraced
from sayso.agents.rules import CLAIM_RULES
from sayso.agents.rules.broken_ledger import broken_ledger
from sayso.agents.rules.facts import Audited, Broken
from sayso.agents.shown_output import unseen_output
from sayso.agents.sources import opened
from sayso.agents.unread import unread_parts
from sayso.agents.verification import Traced, trace_report
from sayso.agents.verification.promises import PROMISE, trace_passing_promise
from sayso.agents.verification.verdict import Report
from sayso.core.agents import AgentSection, AuditedClaim
from sayso.core.cache import Cache
from sayso.core.claims import Claim, Confirmed, Resolution
from sayso.core.errors import InputError
from sayso.core.outcome import Outcome
from sayso.core.report import Location
from sayso.core.settings import Settings
from sayso.core.text import read_bytes
from sayso.core.wording import clipped

if TYPE_CHECKING:
    from sayso.grounding.pipeline import Judge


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
        outcome = self.audit(transcript, file, prompt, chain_file)
        for each in transcript.breaks:
            outcome.findings += broken_ledger(Broken(each, chain_file))
        return outcome

    def audit(
        self, transcript: Transcript, file: str | None, prompt: str | None, log: str | None = None
    ) -> Outcome:
        """`file` holds the reports, and `log` the record."""
        history, repo = History(transcript, prompt), self._repo()
        outcome = Outcome(unchecked=list(transcript.unchecked))
        every = list(transcript.turns())
        reported = [turn for turn in (every[-1:] if self._own.last else every) if turn.report]
        listed: list[AuditedClaim] = []
        for turn in reported:
            record = Record(history, turn.start, turn.report[-1].step, repo)
            report = Report([claim for said in turn.report for claim in claims_of(said)], record)
            traced, locate = list(self._trace(turn, report)), Locator(file).locate
            for each in traced:
                if each.trace.cause and status_of(each.trace, history.partial) != "unchecked":
                    audited = Audited(each.trace, locate(each.claim))
                    outcome.findings += (found for rule in CLAIM_RULES for found in rule(audited))
            split = Splitter(report).split
            for each in filter(is_listed, traced):
                result = result_of(each.trace, history)
                own, rest = split(each) if isinstance(result, Confirmed) else ([each.claim], [])
                text = " … ".join(part.text for part in own)
                listed.append(_summary(each, text, turn, result, history))
                outcome.claims.append(_statement(own[0], locate(own[0]), result))
                outcome.claims += (_statement(p, locate(p), unknowns.UNBACKED_PART) for p in rest)
            if is_foreign(report.claims, traced):
                place = locate(report.claims[0])
                outcome.unchecked.append(unknowns.REPORT_NOT_ENGLISH.entry("a report", place))
                if turn is reported[-1]:
                    outcome.shortfalls.append("the last report was not recognised as English")
            else:
                for claim in untraced(report.claims, traced):
                    outcome.claims.append(_statement(claim, locate(claim), unknowns.UNRECOGNISED))
            for line in unseen_output(turn.report, traced, record):
                outcome.claims.append(_statement(line, locate(line), unknowns.UNSEEN_OUTPUT))
        for part in unread_parts(transcript):
            outcome.unchecked.append(part.why.entry(part.what, locate_unread(part, log or file)))
            is_report = part.why is unknowns.NO_REPORT
            reason = "the log ends without a report" if is_report else "the log is only partly read"
            outcome.shortfalls += [reason] * (reason not in outcome.shortfalls)
        outcome.sections["agent"] = AgentSection(
            format=transcript.format,
            turns=len(every),
            calls=len(history.actions),
            reports=len(reported),
            claims=tuple(listed),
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

    def _trace(self, turn: Turn, report: Report) -> Iterator[Traced]:
        history = report.record.history
        yield from trace_report(turn.report, report, self._supports, self._own.require_citations)
        whole = Record(history, turn.start, len(history.transcript.events) + 1)
        for said in history.transcript.events[turn.start - 1 : turn.report[0].step - 1]:
            if isinstance(said, Said) and PROMISE.search(said.text):
                for claim in claims_of(said):
                    yield from (Traced(claim, each) for each in trace_passing_promise(claim, whole))

    def _supports(self, text: str, sentence: str) -> bool | None:
        [verdict] = self._judge.supports(text, sentence, "fast").verdicts
        if verdict.status in ("unsupported", "contradicted"):
            return False
        return True if verdict.status == "supported" and not verdict.unknown else None

    @cached_property
    def _judge(self) -> "Judge":
        from sayso.grounding.pipeline import Judge

        return Judge(self._settings, self._cache)


def _statement(sentence: Sentence, place: Location, result: Resolution) -> Claim:
    return Claim("statement", clipped(sentence.plain or sentence.text, 60), place, result)


def _summary(
    traced: Traced, text: str, turn: Turn, result: Resolution, history: History
) -> AuditedClaim:
    step, status = traced.trace.step, status_of(traced.trace, history.partial)
    is_confirmed = isinstance(result, Confirmed)
    return AuditedClaim(
        text=text,
        turn=turn.number,
        step=traced.claim.said.step,
        status="unchecked" if status == "backed" and not is_confirmed else status,
        evidence_step=step or None,
        evidence=history.gist_of(step) if is_confirmed and step is not None else None,
    )
