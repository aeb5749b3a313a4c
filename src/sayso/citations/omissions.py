"""Finds works that the profile makes mandatory and the answer does not cite."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sayso.citations.package import EvidencePackage
from sayso.citations.record import WorkRecord
from sayso.citations.resolution import CitedWork
from sayso.citations.topic import QuestionTopic


class Omission(NamedTuple):
    work: WorkRecord
    role: str
    """The profile's name for such works, such as "landmark trial"."""


def find_omissions(
    works: Sequence[CitedWork], package: EvidencePackage, question: QuestionTopic
) -> Iterator[Omission]:
    cited = {each for work in works for each in work.sources}
    cited_ids = {identifier for each in cited for identifier in each.ids}
    roles = {each: question.profile.mandated_as(each) for each in package.works}
    for role, mandatory in question.profile.mandatory.items():
        theirs = [each for each, its in roles.items() if its == role and not each.retraction]
        room = mandatory.most - sum(each in cited for each in theirs)
        for work in sorted(theirs, key=lambda each: -max(each.years, default=0)):
            is_cited = work in cited or not cited_ids.isdisjoint(work.ids)
            if room > 0 and not is_cited and question.is_central(work):
                room -= 1
                yield Omission(work, role)
