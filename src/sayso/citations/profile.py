"""Citation profiles: what a field expects of references, read from a TOML file."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from sayso.citations.normalise import find_term, folded
from sayso.citations.record import WorkRecord
from sayso.core.errors import InputError
from sayso.core.parsing import parse_toml
from sayso.core.settings import is_profile_file
from sayso.core.text import read_text
from sayso.core.validation import convert

Count = Annotated[int, Meta(ge=0)]
Terms = tuple[str, ...]

GENERAL = "general"
OTHER = "other"
_BUILT_IN = (GENERAL, "medical")


class WorkKind(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    types: Terms = ()
    venues: Terms = ()
    titles: Terms = ()
    not_titles: Terms = ()
    takes_precedence: bool = False
    """Its types count before those of other kinds: a letter about a trial is a letter."""


class MixQuota(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    kinds: Terms = ()
    least: Count = 0
    most: Count | None = None


class MandatoryRole(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    kind: str
    most: Count = 1
    marks: Terms = ()
    venues: Terms = ()

    def matches(self, work: WorkRecord) -> bool:
        groups = (author.family for author in work.authors if author.is_group)
        about = " . ".join([*work.titles, *groups, *work.venues, *work.types])
        venues = {folded(venue).removeprefix("the ") for venue in work.venues}
        return bool(find_term(self.marks, about) or venues & set(map(folded, self.venues)))


class OffTopicPair(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    source: Terms
    question: Terms
    unless_asked: Terms = ()
    unless_titled: Terms = ()

    def applies_to(self, question: str) -> bool:
        is_asked = find_term((*self.source, *self.unless_asked), question)
        return bool(find_term(self.question, question)) and not is_asked

    def term_in(self, title: str) -> str | None:
        return None if find_term(self.unless_titled, title) else find_term(self.source, title)


class CitationProfile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    version: Literal[1]
    extends: str = GENERAL
    common_words: Terms = ()
    kinds: dict[str, WorkKind] = {}
    """From the strongest evidence to the weakest."""
    mix: dict[str, MixQuota] = {}
    mandatory: dict[str, MandatoryRole] = {}
    off_topic: dict[str, OffTopicPair] = {}

    def kind_of(self, work: WorkRecord) -> str:
        title, types, venues = work.title, " . ".join(work.types), " . ".join(work.venues)
        for name, kind in sorted(self.kinds.items(), key=lambda each: not each[1].takes_precedence):
            if find_term(kind.types, types) or folded(name) in map(folded, work.types):
                return name
        for name, kind in self.kinds.items():
            is_titled = find_term(kind.titles, title) and not find_term(kind.not_titles, title)
            if is_titled or find_term(kind.venues, venues):
                return name
        return OTHER

    def mandated_as(self, work: WorkRecord) -> str | None:
        kind = self.kind_of(work)
        fitting = (n for n, m in self.mandatory.items() if m.kind == kind and m.matches(work))
        return next(fitting, None)


def load_profile(name: str | None) -> CitationProfile:
    """A built-in profile, or the one in the TOML file of that name."""
    if name and is_profile_file(name):
        return _parsed(read_text(Path(name).expanduser()), name)
    return _built_in(name or GENERAL)


@cache
def _built_in(name: str) -> CitationProfile:
    if name not in _BUILT_IN:
        choices = ", ".join(_BUILT_IN)
        raise InputError(f"there is no citation profile `{name}`; choose from {choices}")
    return _parsed((files(__package__) / "profiles" / f"{name}.toml").read_text("utf-8"), name)


def _parsed(text: str, name: str) -> CitationProfile:
    own = convert(parse_toml(text, name), CitationProfile, name)
    if name == GENERAL:
        return own
    base = _built_in(own.extends)
    kinds = base.kinds | own.kinds
    profile = CitationProfile(
        version=1,
        common_words=base.common_words + own.common_words,
        kinds=dict(sorted(kinds.items(), key=lambda each: each[0] == OTHER)),
        mix=base.mix | own.mix,
        mandatory=base.mandatory | own.mandatory,
        off_topic=base.off_topic | own.off_topic,
    )
    used = {each.kind for each in profile.mandatory.values()}
    if unknown := used.union(*(share.kinds for share in profile.mix.values())) - kinds.keys():
        choices = ", ".join(kinds)
        raise InputError(f"{name}: there is no kind `{min(unknown)}`; choose from {choices}")
    for what, share in profile.mix.items():
        if share.most is not None and share.least > share.most:
            raise InputError(f"{name}: in `mix.{what}`, `least` is above `most`")
    return profile
