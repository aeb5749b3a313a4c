"""What a package's or Node's declarations mark as deprecated."""

import re
from collections.abc import Iterator

from sayso.code.facts.apis import Deprecated
from sayso.code.languages.javascript.dependencies.linker import Package
from sayso.code.languages.javascript.parse import usage
from sayso.code.languages.javascript.parse.module import Module
from sayso.code.languages.javascript.parse.origins import trace
from sayso.code.languages.javascript.parse.syntax import kind, text
from sayso.code.languages.javascript.resolve.semantic_model import PlacedDiagnostic, SemanticModel
from sayso.packages.npm.release import Unpacked

_DEPRECATED = (6385, 6387)
_LINK = re.compile(r"\{@link(?:code|plain)?\s+([^}\s|]+)[^}]*\}")


def check_deprecations(
    scene: SemanticModel, module: Module, remarks: list[PlacedDiagnostic]
) -> Iterator[Deprecated]:
    seen = set()
    for remark in remarks:
        node = module.node_at(remark.start, remark.end) if remark.code in _DEPRECATED else None
        if not node or not node.type.endswith("identifier") or text(node) in seen:
            continue
        symbol = scene.symbol_at(module, node)
        homes = [scene.home_of(path) for path in sorted(symbol.paths)] if symbol else []
        if (
            not symbol
            or not homes
            or not all(isinstance(each, Unpacked) or each == "node" for each in homes)
        ):
            continue
        # With arguments of unknown type, the compiler's choice among signatures is a guess.
        warnings = [tag.text for tag in scene.program.tags(symbol) if tag.name == "deprecated"]
        if len(warnings) < len(symbol.declarations):
            continue
        seen.add(name := text(node))
        if usage.is_tested(module, name) or usage.is_provided_for(node):
            continue
        is_member = node.parent and kind(node.parent) == "member_expression"
        source = scene.target(
            trace(module, node.parent if is_member and node.parent else node).imported
        )
        is_of_source = isinstance(source, Package) and homes[0] != "node"
        warning = " ".join(_LINK.sub(r"`\1`", warnings[0]).split())
        yield Deprecated(
            name=name,
            product=scene.product(
                source.release if is_of_source and isinstance(source, Package) else homes[0]
            ),
            location=module.locate(node),
            warning=warning[:300],
            advice=next(
                iter(
                    re.findall(
                        r"\b(?:Use|Please use|Replaced with) .{1,150}?(?:\.(?= |$)|$)", warning
                    )
                ),
                None,
            ),
        )
