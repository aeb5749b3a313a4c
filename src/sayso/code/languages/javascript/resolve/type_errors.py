"""Finds type errors: the certain ones, and under `strict` all that the compiler reports."""

import re
from collections.abc import Iterator

from sayso.code.facts.apis import TypeFault
from ..dependencies.linker import BuiltinTarget
from ..parse import usage
from ..parse.module import Module
from ..parse.origins import origin_of
from ..parse.syntax import LITERALS, field, kind, text
from ..parse.uses import call_at
from .requested_exports import UNTYPED
from .semantic_model import PlacedDiagnostic, SemanticModel

_ASSIGNED, _PASSED = 2322, 2345
_THROWS = (2588, 2632, 2448, 2449)
"""Assigning to a constant or an import, and using a `let` or a class before its line."""
_PLAIN = r"(string|number|boolean|bigint)((?:\[\])?)"
_MISMATCH = re.compile(
    rf"(?:Argument of t|T)ype '{_PLAIN}' is not assignable to (?:parameter of )?type '{_PLAIN}'\."
)
_CHECKS_ITS_ARGUMENTS = ("path", "child_process", "path/posix", "path/win32")
_NOT_FOUND = (2304, 2552, 2580, 2582, 2591, 2593, 2503)


def check_types(model: SemanticModel, module: Module) -> Iterator[TypeFault]:
    for diagnostic, node in model.unhandled_diagnostics(module, _ASSIGNED, _PASSED, *_THROWS):
        if diagnostic.code in _THROWS:
            is_certain = not module.in_answer or diagnostic.code == _THROWS[0]
            is_certain &= kind(node.parent) != "decorator" and node.type == "identifier"
        elif not _MISMATCH.match(diagnostic.text):
            continue
        elif module.is_typescript:
            is_certain = True
        else:
            callee = field(node.parent.parent, "function") if node.parent else None
            target = model.target(origin_of(module, callee).imported) if callee else None
            is_checked = isinstance(target, BuiltinTarget) and target.name in _CHECKS_ITS_ARGUMENTS
            is_certain = is_checked and node.type in LITERALS
        if is_certain and not usage.tolerates_failure(node):
            model.handled.add((module, diagnostic.start))
            yield (error := _type_error(module, diagnostic, certain=True))
            around = node.parent.parent if node.parent and diagnostic.code == _PASSED else None
            if around and (call := call_at(around)):
                name = text(call.name)[:50]
                model.results(module).refute_call(call.opening, name, error.location, error.message)


def strict_errors(
    model: SemanticModel, module: Module, reported: set[tuple[int, int]]
) -> Iterator[TypeFault]:
    """Yield the diagnostics that no finding covers, except those caused by an unread module."""
    for diagnostic in model.diagnostics[module]:
        error = _type_error(module, diagnostic, certain=False)
        code = diagnostic.code
        is_unseen = code in UNTYPED or (module.in_answer and code in _NOT_FOUND)
        if not is_unseen and (error.location.line, error.location.column) not in reported:
            yield error


def _type_error(module: Module, diagnostic: PlacedDiagnostic, certain: bool) -> TypeFault:
    # Messages spell out modules' paths, which here lie in the cache.
    message = re.sub(r'"/[^"]*/node_modules/|"/project/', '"', diagnostic.text.partition("\n")[0])
    return TypeFault(
        message=message[:400].removesuffix("."),
        location=module.locate_bytes(diagnostic.start, diagnostic.end),
        proof=(f"TypeScript: TS{diagnostic.code}",),
        certain=certain,
    )
