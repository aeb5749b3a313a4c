"""The citations' part of a report: each reference's status, the grade, and what went unchecked."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from sayso.citations.mix import identity, kind_of
from sayso.citations.profile import CitationProfile
from sayso.citations.resolution import Resolved
from sayso.citations.rules import RULES
from sayso.citations.rules.facts import Audit
from sayso.citations.wording import shortened
from sayso.core.citations import Band, CheckedReference, CitationsSection, ReferenceStatus
from sayso.core.errors import OfflineError
from sayso.core.report import Finding, Unchecked
from sayso.core.rule import Rule
from sayso.core.wording import count

_PENALTIES = {
    "false_absence_claim": 20,
    "fabricated_reference": 15,
    "off_topic_reference": 10,
    "search_link": 10,
}
_MIX_PENALTY = 5
_BANDS: tuple[tuple[int, Band], ...] = ((90, "excellent"), (70, "good"), (50, "fair"), (0, "poor"))
_STATUSES: dict[str, ReferenceStatus] = {
    "fabricated_reference": "fabricated",
    "mismatched_reference": "mismatched",
    "retracted_reference": "retracted",
    "off_topic_reference": "off_topic",
    "unsupported_claim": "unsupported",
    "outside_reference": "outside_evidence",
    "search_link": "search_link",
}
"""By the type of a finding, the gravest first."""


def section_of(
    audits: Sequence[Audit],
    every: Sequence[Finding],
    unbacked: Sequence[Finding],
    profile: CitationProfile,
) -> CitationsSection:
    """`every` holds the findings that stand once the settings for rules have been applied.

    `unbacked` holds those of the grounding check on sentences that cite something.
    """
    fired = {finding.rule for finding in every} - {"dangling-marker"}
    rules = [rule for rule in RULES if rule.name in fired and rule.type in _STATUSES]
    works = [(audit, work) for audit in audits for work in audit.works]
    references = [_checked(audit, work, rules, profile) for audit, work in works]
    grade = _grade(audits, every)
    band = earned = next(name for start, name in _BANDS if grade >= start)
    is_critical = any(finding.severity in ("critical", "high") for finding in every)
    # Where the band is held down, the number beside it would only seem to disagree.
    graded = f"Grade {grade}, {band}"
    if is_critical and earned in ("excellent", "good"):
        band, graded = "fair", "Graded fair because of a serious finding"
    elif earned == "excellent" and (unbacked or "unsupported-citation" in fired):
        band, graded = "good", "Graded good at best, since a cited claim lacks clear support"
    elif any(each.status in ("unchecked", "not_found") for each in references):
        graded += ", as far as could be checked"
    return CitationsSection(
        grade=grade,
        band=band,
        has_critical_issues=is_critical,
        summary=f"{_tally(works, references)}. {graded}.",
        mix=next((audit.mix for audit in audits if audit.mix), ()),
        references=tuple(references),
    )


def _grade(audits: Sequence[Audit], every: Sequence[Finding]) -> int:
    # A marker that leads nowhere is one missing reference, however often it is used.
    faults = {
        (f.type, f.location.file, f.message if f.rule == "dangling-marker" else f.id) for f in every
    }
    mixed = {finding.location.file for finding in every if finding.type == "reference_mix"}
    unmet = sum(not s.is_met for audit in audits if audit.reading.file in mixed for s in audit.mix)
    return max(0, 100 - _MIX_PENALTY * unmet - sum(_PENALTIES.get(t, 0) for t, _, _ in faults))


def _tally(works: Sequence[tuple[Audit, Resolved]], references: Sequence[CheckedReference]) -> str:
    """Each work once, as in the mix, and in words no stronger than its findings."""
    order = [*_STATUSES.values(), "not_found", "unchecked", "verified"]
    said: dict[object, str] = {}
    pairs = sorted(zip(works, references, strict=True), key=lambda p: order.index(p[1].status))
    for (audit, work), reference in pairs:
        words = reference.status.replace("_", " ")
        if reference.status == "fabricated" and "reference-not-in-evidence" in reference.issues:
            words = "not in the evidence"
        elif reference.status == "unsupported":
            own = (each for each in audit.backings if work in each.sentence.cites)
            words = words if any(each.is_lacking and each.is_grave for each in own) else "in doubt"
        said.setdefault(identity(work), words)
    tally = ", ".join(f"{n:,} {words}" for words, n in Counter(said.values()).most_common())
    return f"{count(len(said), 'reference')}{': ' * bool(tally)}{tally}"


def unchecked_in(audit: Audit) -> Iterator[Unchecked]:
    """One line for each reason, however many references it holds for."""
    groups: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
    for work in audit.works:
        if gap := _gap(audit, work):
            groups[gap].append(audit.name(work))
    for (what, reason, failed), names in groups.items():
        more = f" and {len(names) - 2:,} more" if len(names) > 2 else ""
        yield Unchecked(what.format(", ".join(names[:2]) + more), reason, failed)


def _gap(audit: Audit, work: Resolved) -> tuple[str, str, bool] | None:
    claimed = work.reference.claimed
    if audit.is_impossible(work) or audit.is_nonexistent(work):
        return None
    if work.problem:
        what = "retractions of {}" if work.record or work.owners else "the existence of {}"
        return what, str(work.problem), not isinstance(work.problem, OfflineError)
    if work.record:
        if work.record.ids and not work.is_confirmed:
            return "retractions of {}", "it is in the evidence, but no service knows its id", False
        if claimed.titles and not work.record.titles:
            return "the details of {}", "its id is known, but not what it names", False
        return None
    if work.owners:
        return None
    if work.searched:
        return "{}", f"not found in {', '.join(work.searched)}, which index only some works", False
    if claimed.url:
        return "{}", "an address in an answer is never fetched", False
    return "{}", "too little is said of it to look it up", False


def _checked(
    audit: Audit, work: Resolved, rules: list[Rule[Audit]], profile: CitationProfile
) -> CheckedReference:
    place = audit.place(work)
    # Markers such as `[1-3]` share a place, so the rules are asked about this reference alone.
    alone = replace(
        audit,
        works=[work],
        fits={work: audit.fits[work]} if work in audit.fits else {},
        backings=[each for each in audit.backings if work in each.sentence.cites],
    )
    own = [f for rule in rules for f in rule(alone)]
    types = {finding.type for finding in own}
    sound: ReferenceStatus = "verified" if work.record else "unchecked"
    sound = "not_found" if work.searched and not work.record and not work.problem else sound
    known = work.record or work.reference.claimed
    return CheckedReference(
        label=work.reference.label.strip("-") or None,
        text=shortened(audit.reading.text[slice(*work.reference.span)][:2000], 300),
        file=place.file,
        line=place.line,
        column=place.column,
        status=next((status for type_, status in _STATUSES.items() if type_ in types), sound),
        issues=tuple(dict.fromkeys(finding.rule for finding in own)),
        in_evidence=bool(work.sources),
        kind=kind_of(work, audit, profile),
        title=known.title or None,
        ids=dict(reversed(known.ids)),
    )
