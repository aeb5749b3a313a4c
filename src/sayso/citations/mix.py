"""Counts the kinds of work that an answer cites, against its profile's quotas."""

from collections import Counter

from sayso.citations.profile import OTHER, CitationProfile, MixQuota
from sayso.citations.resolution import CitedWork
from sayso.citations.rules.facts import CitationAudit
from sayso.citations.topic import QuestionTopic
from sayso.core.citations import MixCount


def count_mix(audit: CitationAudit, question: QuestionTopic) -> tuple[MixCount, ...]:
    package, profile = audit.package, question.profile
    cited = Counter({identity(w): kind_of(w, audit, profile) for w in audit.works}.values())
    if not profile.mix:
        return tuple(MixCount(what=k, count=cited[k]) for k in profile.kinds if cited[k])
    usable = [each for each in package.records if not each.retraction and question.may_use(each)]
    offered = Counter(map(profile.kind_of, usable))
    counts = []
    for what, share in profile.mix.items():
        achievable = achievable_count(share, offered, profile)
        least = min(share.least, achievable) if package.records else share.least
        count = sum(cited[kind] for kind in share.kinds or profile.kinds)
        counts.append(MixCount(what=what, count=count, least=least, most=share.most))
    return tuple(counts)


def kind_of(work: CitedWork, audit: CitationAudit, profile: CitationProfile) -> str:
    """The kind of work. A reference that may be fabricated counts as `other`."""
    known = work.record or work.reference.claimed
    return OTHER if audit.is_fabricated(work) else profile.kind_of(known)


def achievable_count(share: MixQuota, offered: Counter[str], profile: CitationProfile) -> int:
    """How many of these kinds an answer can cite without going over another row's limit."""
    left, reach = set(share.kinds or profile.kinds), 0
    for row in profile.mix.values():
        if row is not share and row.most is not None and row.kinds and left.issuperset(row.kinds):
            reach += min(row.most, sum(offered[kind] for kind in row.kinds))
            left -= set(row.kinds)
    return reach + sum(offered[kind] for kind in left)


def identity(work: CitedWork) -> object:
    """A key that is the same whether a work is cited by its number or by its DOI."""
    if work.sources:
        return work.sources[0]
    return work.record.ids[0] if work.record and work.record.ids else work
