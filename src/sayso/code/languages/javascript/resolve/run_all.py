"""Runs every check on compiled modules, and gathers their facts and claims."""

from collections.abc import Iterator, Sequence

from sayso.code.facts import Fact
from sayso.code.language import LanguageResult
from sayso.code.languages.javascript.compiler.program import Analysis
from sayso.code.languages.javascript.dependencies.layout import ROOT
from sayso.code.languages.javascript.dependencies.linker import Builtin, Package
from sayso.code.languages.javascript.parse.module import Module
from sayso.code.languages.javascript.project.own_modules import Own
from sayso.code.languages.javascript.resolve import syntax_errors
from sayso.code.languages.javascript.resolve.calls import check_calls
from sayso.code.languages.javascript.resolve.deprecations import check_deprecations
from sayso.code.languages.javascript.resolve.evidence import Evidence, Gatherer, positions_of
from sayso.code.languages.javascript.resolve.members import check_members
from sayso.code.languages.javascript.resolve.names import check_names
from sayso.code.languages.javascript.resolve.node_modules import check_builtin
from sayso.code.languages.javascript.resolve.own_imports import check_own
from sayso.code.languages.javascript.resolve.package_imports import PackageImport
from sayso.code.languages.javascript.resolve.semantic_model import SemanticModel, complaint_of
from sayso.code.languages.javascript.resolve.type_errors import check_types, strict_faults
from sayso.code.languages.javascript.resolve.use_claims import UseClaims
from sayso.code.unknowns import DOES_NOT_PARSE, SKIPPED_FILE
from sayso.core.report import Unchecked

_MODULES_AT_ONCE = 50
_DECLARATIONS = SKIPPED_FILE.because("only their syntax is checked")
_NEW_SYNTAX = DOES_NOT_PARSE.because("the compiler accepts it, but sayso's own parser does not")


def check_modules(
    scene: SemanticModel, modules: Sequence[Module], strict: bool, into: LanguageResult
) -> Iterator[Module]:
    """Gives each module once it is done, so that an outage can be told of the rest."""
    gatherer = Gatherer(scene)
    for some in _batches(modules):
        batch = {ROOT + each.path: each for each in some}
        by_path = scene.program.analyse({path: positions_of(each) for path, each in batch.items()})
        analyses = {module: by_path[path] for path, module in batch.items()}
        for module, evidence in gatherer.gather(analyses).items():
            _check(scene, module, analyses[module], evidence, strict, into)
            yield module


def _batches(modules: Sequence[Module]) -> Iterator[list[Module]]:
    """Those that do not parse come last, since the compiler may run out of time on them."""
    for is_broken in (False, True):
        alike = [each for each in modules if each.root.has_error == is_broken]
        for start in range(0, len(alike), _MODULES_AT_ONCE):
            yield alike[start : start + _MODULES_AT_ONCE]


def _check(
    scene: SemanticModel,
    module: Module,
    analysis: Analysis,
    evidence: Evidence,
    strict: bool,
    into: LanguageResult,
) -> None:
    scene.hear(module, analysis.semantics)
    syntax = [complaint_of(module, each) for each in analysis.syntax]
    broken = syntax_errors.syntax_fault(module, syntax)
    if module.is_declaration:
        into.facts += [broken] if broken else []
        into.unchecked.append(_DECLARATIONS.entry("declaration files", module.source.extent))
    elif broken:
        into.facts += [broken, *_imports(scene, module)]
        into.claims += UseClaims(scene, module, evidence).of_imports()
        into.unchecked.append(_unparsed(module, broken.fragment))
    else:
        into.facts += _facts(scene, module, analysis, strict)
        into.claims += UseClaims(scene, module, evidence).of_all()
        if places := [module.extent_of(each) for each in module.uses.unparsed]:
            into.unchecked.append(_NEW_SYNTAX.entry("code in rare syntax", *places))


def _facts(scene: SemanticModel, module: Module, analysis: Analysis, strict: bool) -> list[Fact]:
    facts = list(_imports(scene, module))
    for check in (check_members, check_calls, check_names, check_types):
        facts += check(scene, module)
    facts += [*syntax_errors.early_errors(scene, module), *syntax_errors.too_new(scene, module)]
    if strict:
        places = (getattr(fact, "location") for fact in facts)  # noqa: B009
        facts += strict_faults(scene, module, {(at.line, at.column) for at in places})
    remarks = [complaint_of(module, each) for each in analysis.suggestions]
    return [*facts, *check_deprecations(scene, module, remarks)]


def _imports(scene: SemanticModel, module: Module) -> Iterator[Fact]:
    for each in module.imports:
        match scene.target(each):
            case Builtin(name):
                yield from check_builtin(scene, module, each, name)
            case Package() as package:
                yield from PackageImport(scene, module, each, package).check()
            case Own() as own:
                yield from check_own(scene, module, each, own)


def _unparsed(module: Module, is_sketch: bool) -> Unchecked:
    place = module.source.extent
    what = place.file or "the code"
    if module.in_answer or is_sketch:
        kind = "sketch" if is_sketch else "block"
        what = f"the {kind} at line {place.line} of {place.file or 'the answer'}"
    return DOES_NOT_PARSE.entry(what, place)
