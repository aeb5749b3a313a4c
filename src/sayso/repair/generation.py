"""Asks a model, checks its answer, and asks again with the findings and the documentation."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace

from sayso.core.case import Case
from sayso.core.errors import InputError, SaysoError
from sayso.core.report import Decision, Report
from sayso.core.severity import serious_findings
from sayso.engine import Checker
from sayso.llm.interface import Model, ModelRequest, Reply
from sayso.repair import api_selection, prompts
from sayso.repair.attempts import Attempt, Budget, Documented, Generation, Strategy
from sayso.repair.regressions import CheckedText, missing_code, regressions
from sayso.repair.targets import AnswerTarget, FileTarget

__all__ = ["Attempt", "Budget", "Generation", "Strategy", "generate", "revise"]

_DEFAULT_BUDGET = Budget()
_CHARACTERS_PER_TOKEN = 3
"""On the low side, so that an estimate errs towards keeping the budget."""
_CHAT_TEMPLATE_TOKENS = 50
"""The tokens that a server puts around the messages."""
_MIN_REPLY_TOKENS = 16
_RETRY_TEMPERATURE = 0.7
"""After a revision that did not help; at 0 the model would only say it again."""
_UNFINISHED = {
    "length": "it was cut off at the limit on tokens",
    "refusal": "the model refused",
    "tool_call": "it calls a tool instead of answering",
}


def generate(
    checker: Checker,
    model: Model,
    case: Case,
    *,
    strategy: Strategy = "selective",
    budget: Budget = _DEFAULT_BUDGET,
    folder: Path | None = None,
) -> Generation:
    """Return the model's best answer to `case.prompt`: prose if the case has sources, else code.

    `plain` asks once. `selective` asks again when there are findings, or when an API is rare or
    was written without confidence. `documented` asks again with the documentation of every API.
    Code is checked against the project in `folder`, if one is given.

    Raises UnavailableError when the first call fails.
    """
    case = replace(case, provider=model.provider, model=model.name)
    return _Loop(checker, model, AnswerTarget(case, folder), strategy, budget).run()


def revise(
    checker: Checker, model: Model, case: Case, file: str, report: Report, budget: Budget
) -> Generation:
    """Ask the model to revise one of the case's files. The original is attempt 0."""
    text = case.files[file]
    budget = replace(budget, reply_tokens=max(budget.reply_tokens, _tokens_in(text) * 5 // 4))
    loop = _Loop(checker, model, FileTarget(case, file), "selective", budget)
    loop.attempts.append(Attempt(number=0, text=text, report=report))
    return loop.run()


class _Loop:
    def __init__(
        self,
        checker: Checker,
        model: Model,
        draft: AnswerTarget | FileTarget,
        strategy: Strategy,
        budget: Budget,
    ) -> None:
        if strategy not in ("plain", "documented", "selective") or budget.attempts < 1:
            raise InputError(
                "name a strategy, plain, documented or selective, and allow an attempt"
            )
        self._checker = checker
        self._model = model
        self._draft = draft
        self._strategy = strategy
        self._budget = budget
        self.attempts: list[Attempt] = []

    def run(self) -> Generation:
        stopped = None
        while stopped is None:
            try:
                stopped = self._step()
            except SaysoError as error:
                if not self.attempts or (not self._calls and isinstance(error, InputError)):
                    raise
                stopped = f"a call failed: {error}"
        best = self._best
        return Generation(
            model=self._model.name,
            strategy=self._strategy,
            decision=_decision(best),
            stopped=stopped,
            best_attempt=best.number,
            attempts=tuple(self.attempts),
        )

    @property
    def _calls(self) -> int:
        return sum(each.number > 0 for each in self.attempts)

    @property
    def _best(self) -> Attempt:
        return min(self.attempts, key=_rank)

    def _step(self) -> str | None:
        """Make one attempt, or return the reason for stopping."""
        if not self.attempts:
            return self._attempt(None, "", ())
        best = self._best
        if self._strategy == "plain":
            return "the plain strategy asks once"
        problems = prompts.problem_lines(best.report, best.set_aside)
        # Warnings are worth another attempt only for as long as attempts get better.
        is_settled = not problems or (best.is_acceptable and self._last_rejection is not None)
        done = "it passed" if best.passes else "no finding is left for the model to repair"
        if problems and not best.passes:
            done = "it has only warnings, and the rest is unknown"
        if is_settled and self._draft.is_file:
            return done
        if self._calls >= self._budget.attempts:
            return done if is_settled or best.is_acceptable else "the attempts ran out"
        case, report = self._draft.case_with(best.text), best.report
        chosen = api_selection.select(self._checker, case, report, self._strategy) if report else []
        seen = {api.name for each in self.attempts for api in each.documented}
        if is_settled:
            chosen = [api for api in chosen if api.name not in seen and api.reason != "faulty"]
        pages_for = partial(api_selection.pages_for, self._checker, case)
        pages = {api: pages_for(report, api.name) for api in chosen if report}
        documented = tuple(api for api in chosen if pages[api])
        if is_settled and not documented:
            return done
        distinct = list({page.name: page for each in pages.values() for page in each}.values())
        was_cut = self.attempts[-1].finish == "length" and not self._draft.is_file
        request = self._draft.request + prompts.BE_BRIEF * was_cut
        additions = prompts.additions(problems, distinct, self._last_rejection, request)
        return self._attempt(best, additions, documented)

    @property
    def _last_rejection(self) -> str | None:
        last = self.attempts[-1]
        return None if last is self._best else last.set_aside or "it was no better"

    def _attempt(
        self, earlier: Attempt | None, additions: str, documented: tuple[Documented, ...]
    ) -> str | None:
        messages = self._draft.messages(earlier.text if earlier else None, additions)
        prompt_tokens = _CHAT_TEMPLATE_TOKENS + sum(_tokens_in(each.text) for each in messages)
        max_tokens = self._budget.reply_tokens
        if self._budget.tokens is not None:
            spent = sum(each.input_tokens + each.output_tokens for each in self.attempts)
            max_tokens = min(max_tokens, self._budget.tokens - spent - prompt_tokens)
            # A revision with fewer tokens than the original would only be cut off.
            needed = max(_MIN_REPLY_TOKENS, _length(earlier))
            if max_tokens < min(self._budget.reply_tokens, needed):
                if not self._calls:
                    raise InputError(f"{self._budget.tokens} tokens are too few for one attempt")
                return "the tokens ran out"
        is_stuck = earlier is not None and self._last_rejection is not None
        temperature = _RETRY_TEMPERATURE if is_stuck else 0
        request = ModelRequest(
            messages=messages,
            max_tokens=max_tokens,
            temperature=temperature if self._model.takes_temperature else None,
            logprobs=self._draft.is_code,
            sample=self._calls if is_stuck else 0,
        )
        reply = self._model.ask(request)
        text = self._draft.text_of(reply)
        report, set_aside = self._evaluate(text, reply)
        self.attempts.append(
            Attempt(
                number=self._calls + 1,
                additions=additions,
                documented=documented,
                reply=reply.text,
                text=text,
                finish=reply.finish,
                input_tokens=reply.input_tokens or prompt_tokens,
                output_tokens=reply.output_tokens or _tokens_in(reply.text),
                report=report,
                set_aside=set_aside,
            )
        )
        return None

    def _evaluate(self, text: str, reply: Reply) -> tuple[Report | None, str | None]:
        unfinished = _UNFINISHED.get(reply.finish)
        if not text.strip():
            return None, unfinished or "it is empty"
        if "\0" in text:
            return None, "it is not text"
        new = CheckedText(text, self._checker.check(self._draft.case_with(text, reply)))
        # Compare with every earlier best, so that code cannot be dropped a little at a time.
        bests = (min(self.attempts[: n + 1], key=_rank) for n in range(len(self.attempts)))
        kept = (each for each in bests if not each.set_aside or each.finish == "length")
        earlier = (CheckedText(each.text, each.report) for each in kept if each.report)
        losses = (loss for old in earlier for loss in regressions(old, new, self._draft.is_file))
        missing = missing_code(new, self._draft.is_code)
        return new.report, unfinished or missing or next(losses, None)


def _rank(attempt: Attempt) -> tuple[int, ...]:
    """Return a sort key, lowest best. Syntax errors and outages hide findings, so count more."""
    report = attempt.report
    if report is None:
        return (3, attempt.number)
    if attempt.set_aside:
        return (2, not (report.code and report.code.lines), attempt.number)
    found = serious_findings(report.findings)
    is_broken = any(each.type == "syntax_error" for each in found)
    # Of two without a fault, the later was written with more documentation at hand.
    order = attempt.number if found else -attempt.number
    score = report.score if found else 0
    return (not report.ok, is_broken, not report.complete, score, len(found), order)


def _decision(best: Attempt) -> Decision:
    if best.report and not best.set_aside and best.report.decision != "auto_rejected":
        return best.report.decision
    return "human_review_required"


def _length(attempt: Attempt | None) -> int:
    return (attempt.output_tokens or _tokens_in(attempt.text)) if attempt else 0


def _tokens_in(text: str) -> int:
    return -(-len(text) // _CHARACTERS_PER_TOKEN)
