"""Finds uses of what a package's or Node's declarations mark as deprecated."""

import re
from collections.abc import Iterator

from sayso.code.facts.apis import Deprecated
from sayso.packages.npm.release import NpmRelease
from ..dependencies.linker import PackageTarget
from ..parse import usage
from ..parse.module import Module
from ..parse.origins import origin_of
from ..parse.syntax import text
from .semantic_model import PlacedDiagnostic, SemanticModel

_DEPRECATED = (6385, 6387)
_ADVICE = re.compile(r"\b(?:Use|Please use|Replaced with) .{1,150}?(?:\.(?= |$)|$)")


def check_deprecations(
    model: SemanticModel, module: Module, suggestions: list[PlacedDiagnostic]
) -> Iterator[Deprecated]:
    seen = set()
    for diagnostic in suggestions:
        node = diagnostic.code in _DEPRECATED and module.node_at(diagnostic.start, diagnostic.end)
        if not node or not node.type.endswith("identifier") or text(node) in seen:
            continue
        symbol = model.symbol_at(module, node)
        providers = model.providers_of(symbol)
        is_library = all(isinstance(each, NpmRelease) or each == "node" for each in providers)
        if not symbol or not providers or not is_library:
            continue
        # With arguments of unknown type, the compiler's choice among signatures is a guess.
        warnings = [tag.text for tag in model.program.tags(symbol) if tag.name == "deprecated"]
        if len(warnings) < len(symbol.declarations):
            continue
        seen.add(name := text(node))
        if usage.is_tested(module, name) or usage.tolerates_failure(node):
            continue
        whole = node.parent if node.parent and node.parent.type == "member_expression" else node
        source, provider = model.target(origin_of(module, whole).imported), providers[0]
        if isinstance(source, PackageTarget) and provider != "node":
            provider = source.release
        warning = " ".join(warnings[0].split())
        advice = _ADVICE.search(warning)
        yield Deprecated(
            name=name,
            product=model.product(provider),
            location=module.locate(node),
            warning=warning[:300],
            advice=advice and advice[0],
        )
