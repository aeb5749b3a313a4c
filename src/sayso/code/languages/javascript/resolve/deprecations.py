"""Finds uses of what a package's or Node's declarations mark as deprecated."""

import re
from collections.abc import Iterator

from sayso.code.facts.apis import Deprecated
from sayso.code.languages.javascript.dependencies.linker import PackageTarget
from sayso.code.languages.javascript.parse import usage
from sayso.code.languages.javascript.parse.module import Module
from sayso.code.languages.javascript.parse.origins import origin_of
from sayso.code.languages.javascript.parse.syntax import kind, text
from sayso.code.languages.javascript.resolve.semantic_model import PlacedDiagnostic, SemanticModel
from sayso.packages.npm.release import NpmRelease

_DEPRECATED = (6385, 6387)
_ADVICE = re.compile(r"\b(?:Use|Please use|Replaced with) .{1,150}?(?:\.(?= |$)|$)")


def check_deprecations(
    model: SemanticModel, module: Module, suggestions: list[PlacedDiagnostic]
) -> Iterator[Deprecated]:
    seen = set()
    for diagnostic in suggestions:
        node = (
            module.node_at(diagnostic.start, diagnostic.end)
            if diagnostic.code in _DEPRECATED
            else None
        )
        if not node or not node.type.endswith("identifier") or text(node) in seen:
            continue
        symbol = model.symbol_at(module, node)
        providers = [model.provider_of(path) for path in sorted(symbol.paths)] if symbol else []
        if (
            not symbol
            or not providers
            or not all(isinstance(each, NpmRelease) or each == "node" for each in providers)
        ):
            continue
        # With arguments of unknown type, the compiler's choice among signatures is a guess.
        warnings = [tag.text for tag in model.program.tags(symbol) if tag.name == "deprecated"]
        if len(warnings) < len(symbol.declarations):
            continue
        seen.add(name := text(node))
        if usage.is_tested(module, name) or usage.tolerates_failure(node):
            continue
        is_member = node.parent and kind(node.parent) == "member_expression"
        source = model.target(
            origin_of(module, node.parent if is_member and node.parent else node).imported
        )
        is_node = providers[0] == "node"
        provider = (
            source.release if isinstance(source, PackageTarget) and not is_node else providers[0]
        )
        warning = " ".join(warnings[0].split())
        advice = _ADVICE.search(warning)
        yield Deprecated(
            name=name,
            product=model.product(provider),
            location=module.locate(node),
            warning=warning[:300],
            advice=advice and advice[0],
        )
