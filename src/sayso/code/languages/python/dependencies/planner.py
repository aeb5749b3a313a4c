"""Answers a query from the index: requirements, then imports, then what to unpack."""

from sayso.code.facts import python_packages
from sayso.core.report import CheckedPackage, Unchecked
from sayso.packages.interface import ABSENT_SECONDS, FOUND_SECONDS
from sayso.packages.pypi.index import Index
from .graph import DependencyGraph
from .providers import Match, ProviderFinder
from .query import DependencyPlan, DependencyQuery
from .requirements import check_requirements, is_standard
from .site_packages import SitePackages

_MAX_PINS_READ = 40


def make_plan(query: DependencyQuery, index: Index) -> DependencyPlan:
    graph = DependencyGraph(query, index)
    answered, requirement_facts, unread_requirements = check_requirements(graph)

    namesakes = [x.name for _, x in requirement_facts if isinstance(x, python_packages.Namesake)]
    standard = [name for name in graph.declared if is_standard(name, graph)]
    providers = ProviderFinder(graph, namesakes, standard)
    if query.imports:
        _read_pins(graph)
    providers.prefetch(query.imports)
    matches = {need: providers.match(need) for need in query.imports}
    imported = {node.name: node for match in matches.values() for node in match.nodes}
    import_facts = [(need, fact) for need, match in matches.items() for fact in match.facts]

    site = SitePackages(graph)
    site.fill(imported.values())
    unchecked = [each for match in matches.values() for each in match.unchecked] + site.unchecked
    unread_imports = [
        (need, reason) for need, match in matches.items() if (reason := _why_unread(match, site))
    ]
    placed = {entry for _, entry in (*unread_imports, *unread_requirements)}
    lifetime = ABSENT_SECONDS if requirement_facts or import_facts else FOUND_SECONDS
    return DependencyPlan(
        releases=[key for _, key in sorted(site.keys.items())],
        packages=[
            CheckedPackage(name, node.listing.version, "pypi", node.chosen_by)
            for name, node in sorted(imported.items())
            if name in site.keys
        ],
        unchecked=[each for each in dict.fromkeys(unchecked) if each not in placed],
        answered=answered,
        unread_requirements=unread_requirements,
        unread_imports=unread_imports,
        requirement_facts=requirement_facts,
        import_facts=import_facts,
        namespaces=frozenset(
            need.module
            for need, match in matches.items()
            for node in match.nodes
            if need.module == need.top and need.top not in node.listing.layout.provides
        ),
        expires=0 if graph.met_outage else graph.started + lifetime,
    )


def _why_unread(match: Match, site: SitePackages) -> Unchecked | None:
    if not match.nodes:
        return next(iter(match.unchecked), None)
    return site.failures.get(match.nodes[0].name)


def _read_pins(graph: DependencyGraph) -> None:
    """Read the pinned releases first, because their bounds narrow what is not pinned."""
    pinned = [name for name in graph.declared if graph.is_pinned(name)]
    if graph.locked or len(pinned) > _MAX_PINS_READ:
        return  # A lock or a freeze leaves nothing open.
    graph.nodes(graph.without_large_sdists(pinned))
