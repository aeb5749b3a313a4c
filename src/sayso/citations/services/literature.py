"""Looks an id or a title up in the right services, and combines their answers."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from sayso.citations.identifiers import Identifier
from sayso.citations.record import WorkRecord
from sayso.citations.services.arxiv import Arxiv
from sayso.citations.services.crossref import Crossref
from sayso.citations.services.doi import DoiOrg
from sayso.citations.services.openalex import OpenAlex
from sayso.citations.services.pubmed import PubMed
from sayso.citations.services.service import ScholarlyService
from sayso.citations.services.trials import Trials
from sayso.core.cache import Cache
from sayso.core.errors import OfflineError, UnavailableError
from sayso.core.http import Http
from sayso.core.settings import Settings
from sayso.packages.parallel import map_all

_Test = Callable[[WorkRecord], bool]


class LiteratureLookup(Struct):
    """Found, confirmed absent, or neither for a reason."""

    records: list[WorkRecord] = []
    missing_from: list[str] = []
    """The services that answered, and do not have it."""
    is_absent: bool = False
    problem: UnavailableError | None = None

    def note(self, problem: UnavailableError) -> None:
        self.problem = worse_error(self.problem, problem)


def worse_error(
    one: UnavailableError | None, other: UnavailableError | None
) -> UnavailableError | None:
    """The error to report: an outage takes precedence over a service that is off."""
    is_outage = other and not isinstance(other, OfflineError)
    return other if one is None or (is_outage and isinstance(one, OfflineError)) else one


class Literature:
    def __init__(self, settings: Settings, cache: Cache, http: Http) -> None:
        shared = settings, cache, http
        pubmed = PubMed(settings.pubmed_url, *shared)
        crossref = Crossref(settings.crossref_url, *shared)
        openalex = OpenAlex(settings.openalex_url, *shared)
        arxiv = Arxiv(settings.arxiv_url, *shared)
        doi_org = DoiOrg(settings.doi_url, *shared)
        trials = Trials(settings.trials_url, *shared)
        # The services to try in turn, and the one whose "no" is final.
        self._routes: dict[str, tuple[Sequence[ScholarlyService], ScholarlyService]] = {
            "doi": ((crossref, openalex, doi_org), doi_org),
            "pmid": ((pubmed, openalex), pubmed),
            "pmcid": ((pubmed,), pubmed),
            "arxiv": ((arxiv,), arxiv),
            "nct": ((trials,), trials),
        }
        self._indexes = [each for each in (crossref, pubmed, openalex, arxiv) if each.is_on]

    def by_id(self, ids: Iterable[Identifier]) -> dict[Identifier, LiteratureLookup]:
        lookups = {identifier: LiteratureLookup() for identifier in ids}

        def ask(scheme: str) -> None:
            self._follow(scheme, {i: each for i, each in lookups.items() if i.scheme == scheme})

        schemes = {identifier.scheme for identifier in lookups}
        map_all(ask, (s for s in schemes if any(each.is_on for each in self._routes[s][0])))
        for identifier, lookup in lookups.items():
            if not (lookup.records or lookup.is_absent or lookup.problem):
                register = self._routes[identifier.scheme][1]
                lookup.note(OfflineError(f"look-ups in {register.name} are turned off"))
        return lookups

    def by_title(self, title: str, matches: _Test, settles: _Test) -> LiteratureLookup:
        """Search each index in turn, until one has a match for which `settles` is true."""
        lookup = LiteratureLookup()
        for index in self._indexes:
            try:
                found = [each for each in index.search(title) if matches(each)]
            except UnavailableError as error:
                lookup.note(error)
                continue
            lookup.records += found
            lookup.missing_from += [] if found else [index.name]
            if settled := [each for each in found if settles(each)]:
                return LiteratureLookup(settled)
        if not self._indexes:
            lookup.note(OfflineError("look-ups by title are turned off"))
        lookup.is_absent = not lookup.records and not lookup.problem
        return lookup

    def _follow(self, scheme: str, open_: dict[Identifier, LiteratureLookup]) -> None:
        services, register = self._routes[scheme]
        for service in (each for each in services if each.is_on):
            for identifier, answer in service.look_up(list(open_)).items():
                lookup = open_[identifier]
                if isinstance(answer, UnavailableError):
                    lookup.note(answer)
                    continue
                if answer:
                    lookup.records.append(answer)
                else:
                    lookup.missing_from.append(service.name)
                lookup.is_absent = not answer and service is register
                # doi.org's bare "it exists" does not make up for an outage elsewhere.
                if lookup.is_absent or (answer and not isinstance(service, DoiOrg)):
                    lookup.problem = None
                    del open_[identifier]
