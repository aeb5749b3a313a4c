"""Makes one claim for each use in a module, from the checks' results and the compiler's types."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from tree_sitter import Node

from sayso.code import unknowns
from sayso.core.claims import Claim, Confirmed, Kind, Resolution, Unknown
from .. import exemptions
from ..dependencies.virtual_project import honours_ts_ignore
from ..parse.module import Module
from ..parse.origins import NEW, origin_of
from ..parse.syntax import CLASSES, FUNCTIONS, field, key_of, kind, parts, text
from ..parse.uses import Call, MemberAccess, call_at
from ..project.own_modules import OwnModule
from .evidence import Evidence
from .members import NO_SUCH_MEMBER
from .requested_exports import NO_SUCH_EXPORT
from .semantic_model import SemanticModel

_ABSENT = NO_SUCH_EXPORT | set(NO_SUCH_MEMBER)
_OF_AN_ARGUMENT = (2322, 2345, 2353, 2556, 2559, 2560, 2561, 2739, 2740, 2741, 2820)
_OF_A_CALL = (
    *(2348, 2349, 2350, 2351, 2511, 2554, 2555, 2558, 2575),
    *(2673, 2674, 2684, 2769, 2794, 2810, 6234, 7009),
)
_BAD_SPREAD = 2556
_ENDS_AN_ARGUMENT = ("statement_block", "class_body", "jsx_attribute", "jsx_element")
_TS_IGNORE = re.compile(
    rb"@ts-(?:ignore|expect-error)[^\n]*+(?:\n[ \t]*+(?://[^\n]*+)?(?=\n))*+\n(.*)"
)
_DOTTED = re.compile(rb"(?![\d.])[\w$#.?!]++")
_OWN = {"object", *FUNCTIONS, *CLASSES}
_MAX_NAME_LENGTH = 40
_COMPUTED = unknowns.MODULE_NOT_FOUND.because("the module's name is computed")
_OF_NO_MODULE = unknowns.MODULE_NOT_FOUND.because("the module that it is from cannot be loaded")
_UNLISTED_KEY = unknowns.OPEN_KEYWORDS.because("the parameter's type does not list the key")
_UNTYPED_KEY = unknowns.UNKNOWN_CALLEE.because("the type of what takes the key is not known")


class UseClaims:
    """The claims of one module, once its checks have run."""

    def __init__(self, model: SemanticModel, module: Module, evidence: Evidence) -> None:
        self._model = model
        self._module = module
        self._evidence = evidence
        self._results = model.results(module)
        self._done = set(self._results.claims)

    def of_imports(self) -> list[Claim]:
        """Return the claims of the imports, and all that the checks decided."""
        return [*self._results.claims.values(), *self._imports()]

    def of_all(self) -> list[Claim]:
        return [*self.of_imports(), *self._members(), *self._calls(), *self._keywords()]

    def _imports(self) -> Iterator[Claim]:
        for each in self._module.imports:
            target, at = self._model.target(each), each.node.start_byte
            unlinked = None if target else self._model.linker.unlinked[each]
            is_absent = at in self._results.refuted
            if at not in self._done:
                noted = self._results.notes.get(at)
                # The compiler also finds declarations that fit any file of a kind.
                is_own = isinstance(target, OwnModule)
                declared = None if is_own else self._evidence.declared.get(at)
                found = noted if isinstance(noted, Confirmed) else declared or noted
                result = unlinked or found or unknowns.MODULE_NOT_FOUND
                yield self._claim("import", each.specifier, each.node, result)
            for named in each.named:
                if (at := named.node.start_byte) not in self._done:
                    self._done.add(at)
                    lacking = _OF_NO_MODULE if is_absent else self._why_undeclared(named.node, None)
                    result = unlinked or self._known(at) or lacking
                    yield self._claim("import", named.name, named.node, result)
        spelt = {each.node.start_byte for each in self._module.imports}
        for load in self._module.uses.loads:
            if not any(each.start_byte in spelt for each in parts(field(load.node, "arguments"))):
                yield self._claim("import", text(load.callee), load.callee, _COMPUTED)

    def _members(self) -> Iterator[Claim]:
        uses = self._module.uses
        for member in uses.members:
            if (at := member.name.start_byte) not in self._done and self._is_claim(member):
                receiver, name = self._dotted(member.receiver), key_of(member.name)
                if member.access in ("write", "update"):
                    result = self._of_write(at, receiver)
                else:
                    result = self._known(at) or self._why_undeclared(member.name, receiver)
                label = f"{receiver}.{name}" if receiver else name
                yield self._claim("member", label, member.name, result)
        for keys in uses.patterns:
            receiver = self._dotted(keys.owner) if keys.owner else ""
            for key in keys.names:
                if (at := key.start_byte) not in self._done:
                    result = self._known(at) or self._why_undeclared(key, receiver)
                    yield self._claim("member", key_of(key), key, result)

    def _is_claim(self, member: MemberAccess) -> bool:
        """Whether an access is a claim, and not a definition or an index into data."""
        if member.access in ("read", "update"):
            return True
        origin = origin_of(self._module, member.receiver)
        if member.access == "subscript":
            return origin.root == "import" and origin.is_path
        is_own = origin.root == "value" and origin.steps in ((), (NEW,))
        return not (is_own and _makes_an_object(origin.start))

    def _of_write(self, at: int, receiver: str) -> Confirmed | Unknown:
        if isinstance(known := self._known(at), Confirmed):
            return known
        of = self._evidence.receivers.get(at)
        if of and not (of.has_members or of.is_this):
            return _unknown_receiver(receiver)
        return unknowns.UNDECLARED_WRITE

    def _calls(self) -> Iterator[Claim]:
        for call in self._module.uses.calls:
            if call.opening in self._done or call.name.start_byte in self._results.refuted:
                continue
            signature = self._evidence.signatures.get(call.opening)
            fit = signature and (self._suppression_of(call) or signature)
            result = self._mismatches.get(call.opening) or fit or unknowns.UNKNOWN_CALLEE
            name = self._dotted(call.callee) or self._dotted(call.name) or "a call"
            place = self._module.locate_bytes(call.opening, call.opening + 1)
            yield Claim("call", name, place, result)

    def _keywords(self) -> Iterator[Claim]:
        declared, expected = self._evidence.declared, self._evidence.receivers
        for keys in self._module.uses.options:
            for key in keys.names:
                if (at := key.start_byte) not in self._done:
                    is_typed = at in expected and not expected[at].is_any
                    result = declared.get(at) or (_UNLISTED_KEY if is_typed else _UNTYPED_KEY)
                    yield self._claim("keyword", key_of(key), key, result)

    def _known(self, at: int) -> Confirmed | Unknown | None:
        """Return the compiler's declaration, or else what a check noted."""
        return self._evidence.declared.get(at) or self._results.notes.get(at)

    def _why_undeclared(self, name: Node, receiver: str | None) -> Unknown:
        """Return why a name that no check handled has no declaration. An import has no receiver."""
        of = self._evidence.receivers.get(name.start_byte)
        codes = self._model.codes_at(self._module, name)
        if not _ABSENT.isdisjoint(codes):
            return exemptions.UNDECLARED_READ
        if receiver is not None and (not of or not of.has_members):
            return _unknown_receiver(receiver)
        if self._is_suppressed(name):
            return exemptions.TS_IGNORE
        if receiver is None:
            return exemptions.UNREAD_EXPORTS
        return exemptions.OPEN_TYPE if codes else exemptions.INDEX_SIGNATURE

    def _suppression_of(self, call: Call) -> Unknown | None:
        if not self._suppressed:
            return None
        arguments = field(call.node, "arguments")
        inner = [each for argument in parts(arguments) for each in (argument, *parts(argument))]
        is_suppressed = any(map(self._is_suppressed, [call.node, call.name, *inner]))
        return exemptions.TS_IGNORE if is_suppressed else None

    def _is_suppressed(self, node: Node) -> bool:
        return any(start <= node.start_byte < end for start, end in self._suppressed)

    @cached_property
    def _suppressed(self) -> list[tuple[int, int]]:
        """The spans of the lines under `@ts-ignore` or `@ts-expect-error`."""
        found = _TS_IGNORE.finditer(self._module.data) if honours_ts_ignore(self._module) else ()
        return [each.span(1) for each in found]

    @cached_property
    def _mismatches(self) -> dict[int, Unknown]:
        """The calls that the compiler finds to fit no signature."""
        found = {}
        for diagnostic in self._model.diagnostics[self._module]:
            if diagnostic.code in _OF_A_CALL or diagnostic.code in _OF_AN_ARGUMENT:
                is_spread = diagnostic.code == _BAD_SPREAD
                reason = unknowns.UNPACKED_ARGUMENTS if is_spread else exemptions.LOOSE_CALL
                node = self._module.node_at(diagnostic.start, diagnostic.end)
                for call in _calls_meant(node, diagnostic.code in _OF_A_CALL):
                    found[call.opening] = reason
        return found

    def _dotted(self, node: Node) -> str:
        """Return a node's text if it is a short dotted name, which holds no literal."""
        start, end = node.start_byte, node.end_byte
        found = end - start <= _MAX_NAME_LENGTH and _DOTTED.fullmatch(self._module.data, start, end)
        return found[0].decode() if found else ""

    def _claim(self, of: Kind, name: str, node: Node, result: Resolution) -> Claim:
        return Claim(of, name, self._module.locate(node), result)


def _makes_an_object(start: Node) -> bool:
    """Whether it is an object literal, or a function or a class, or the name that declares one."""
    return start.type in _OWN or (start.type.endswith("identifier") and kind(start.parent) in _OWN)


def _calls_meant(node: Node | None, may_be_whole: bool) -> Iterator[Call]:
    """Yield the calls that a diagnostic may be about. It marks a call, a callee or arguments."""
    if node and may_be_whole and (call := call_at(node)):
        yield call
    while node and kind(node) not in _ENDS_AN_ARGUMENT:
        below, node = node, node.parent
        if node and (may_be_whole or below.type == "arguments") and (call := call_at(node)):
            yield call
            return


@lru_cache(maxsize=1024)
def _unknown_receiver(name: str) -> Unknown:
    reason = unknowns.UNKNOWN_RECEIVER
    return reason.because(f"the type of `{name}` is not known") if name else reason
