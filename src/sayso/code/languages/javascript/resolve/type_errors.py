"""Values of the wrong type: those that are certain, and under `strict` all the compiler says."""

import re
from collections.abc import Iterator

from sayso.code.facts.apis import TypeFault
from sayso.code.languages.javascript.dependencies.linker import Builtin
from sayso.code.languages.javascript.parse import usage
from sayso.code.languages.javascript.parse.module import Module
from sayso.code.languages.javascript.parse.origins import trace
from sayso.code.languages.javascript.parse.syntax import LITERALS, field, kind, text
from sayso.code.languages.javascript.parse.uses import call_at
from sayso.code.languages.javascript.resolve.exported import UNTYPED
from sayso.code.languages.javascript.resolve.semantic_model import PlacedDiagnostic, SemanticModel

_ASSIGNED, _PASSED = 2322, 2345
_FAILS_AT_RUN_TIME = (2588, 2632, 2448, 2449)
"""Assigning to a constant or an import, and using a `let` or a class before its line."""
_PLAIN = r"(string|number|boolean|bigint)((?:\[\])?)"
_MISMATCH = re.compile(
    rf"(?:Argument of t|T)ype '{_PLAIN}' is not assignable to (?:parameter of )?type '{_PLAIN}'\."
)
_CHECKS_ITS_ARGUMENTS = ("path", "child_process", "path/posix", "path/win32")
_NOT_FOUND = (2304, 2552, 2580, 2582, 2591, 2593, 2503)


def check_types(scene: SemanticModel, module: Module) -> Iterator[TypeFault]:
    for complaint, node in scene.complained_of(module, _ASSIGNED, _PASSED, *_FAILS_AT_RUN_TIME):
        if complaint.code in _FAILS_AT_RUN_TIME:
            is_certain = not module.in_answer or complaint.code == _FAILS_AT_RUN_TIME[0]
            is_certain &= kind(node.parent) != "decorator" and node.type == "identifier"
        elif not _MISMATCH.match(complaint.text):
            continue
        elif module.is_typescript:
            is_certain = True
        else:
            callee = field(node.parent.parent, "function") if node.parent else None
            target = scene.target(trace(module, callee).imported) if callee else None
            is_checked = isinstance(target, Builtin) and target.name in _CHECKS_ITS_ARGUMENTS
            is_certain = is_checked and node.type in LITERALS
        if is_certain and not usage.is_provided_for(node):
            scene.settled.add((module, complaint.start))
            yield (fault := _fault(module, complaint, certain=True))
            around = node.parent.parent if node.parent and complaint.code == _PASSED else None
            if around and (call := call_at(around)):
                name = text(call.name)[:50]
                scene.rulings(module).refute_call(call.opening, name, fault.location, fault.message)


def strict_faults(
    scene: SemanticModel, module: Module, reported: set[tuple[int, int]]
) -> Iterator[TypeFault]:
    """All that no other finding covers, less what is owed to a module that is not at hand."""
    for complaint in scene.complaints[module]:
        fault = _fault(module, complaint, certain=False)
        is_unseen = complaint.code in UNTYPED or (module.in_answer and complaint.code in _NOT_FOUND)
        if not is_unseen and (fault.location.line, fault.location.column) not in reported:
            yield fault


def _fault(module: Module, complaint: PlacedDiagnostic, certain: bool) -> TypeFault:
    # Messages spell out modules' paths, which here lie in the cache.
    message = re.sub(r'"/[^"]*/node_modules/|"/project/', '"', complaint.text.partition("\n")[0])
    return TypeFault(
        message=message[:400].removesuffix("."),
        location=module.locate_bytes(complaint.start, complaint.end),
        proof=(f"TypeScript: TS{complaint.code}",),
        certain=certain,
    )
