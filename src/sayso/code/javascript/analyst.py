"""The JavaScript, TypeScript and npm packages of one case: read, linked, compiled and judged."""

from collections.abc import Callable, Iterator

from sayso.code.inspection import Inspection
from sayso.code.javascript.apis import syntax_faults
from sayso.code.javascript.apis.calls import check_calls
from sayso.code.javascript.apis.deprecations import check_deprecations
from sayso.code.javascript.apis.members import check_members
from sayso.code.javascript.apis.names import check_names
from sayso.code.javascript.apis.node_modules import check_builtin
from sayso.code.javascript.apis.own_imports import check_own
from sayso.code.javascript.apis.package_imports import PackageImport
from sayso.code.javascript.apis.scene import Complaint, Scene, complaint_of
from sayso.code.javascript.apis.typing_faults import check_types, strict_faults
from sayso.code.javascript.compiler.server import Compiler
from sayso.code.javascript.dependencies.claims import Claims
from sayso.code.javascript.dependencies.documents import read_documents
from sayso.code.javascript.dependencies.layout import ROOT, lay_out
from sayso.code.javascript.dependencies.linker import Builtin, Linker, Package
from sayso.code.javascript.dependencies.survey import Survey
from sayso.code.javascript.dependencies.tree import Tree, build_tree
from sayso.code.javascript.dependencies.wants import Wants
from sayso.code.javascript.project.own_modules import Own
from sayso.code.javascript.project.project import Project
from sayso.code.javascript.project.runtime import node_versions
from sayso.code.javascript.reading.module import Module
from sayso.code.javascript.reading.modules import read_modules
from sayso.code.javascript.shipped.library import Library
from sayso.code.javascript.sources import sources_of
from sayso.core.cache import Cache
from sayso.core.case import Case
from sayso.core.errors import UnavailableError
from sayso.core.http import Http
from sayso.core.report import Unchecked
from sayso.core.settings import Settings
from sayso.core.unknowns import unchecked_after
from sayso.packages.memo import Memo
from sayso.packages.npm.client import Npm
from sayso.packages.npm.compiler import fetch_compiler
from sayso.packages.npm.release import Unpacked

_NODE_TYPES = "@types/node"
_OLDEST_DECLARED_NODE = 12
_UNREAD_LOCK = "no version could be read from it, so package.json chose the releases"


class Analyst:
    """Thread-safe."""

    def __init__(self, settings: Settings, cache: Cache, http: Http) -> None:
        self._strict = settings.strict
        self._npm = Npm(http, cache, settings.npm_url)
        self._survey = Survey(self._npm)
        self._library = Library(self._npm)
        self._compiler = Compiler(settings.analysis_timeout)
        self._trees: Memo[Tree] = Memo(64, 600)

    def analyse(self, case: Case, visit: Callable[[Scene], None] | None = None) -> Inspection:
        """Given `visit`, that is shown the compiled case, and the code is not judged."""
        reading = read_modules(sources_of(case), case.prompt)
        found = Inspection(unchecked=reading.unchecked, lines=reading.lines, quoted=reading.quoted)
        project = Project({**case.context, **case.files})
        unread = project.unread_locks({module.folder for module in reading.modules})
        found.unchecked += (Unchecked(path, _UNREAD_LOCK) for path in sorted(unread))
        documents = read_documents(case)
        wants = Wants(project, documents, self._npm)
        claims = Claims(project, wants, self._survey)
        linker = Linker(project, documents, wants, self._npm)
        linker.follow(reading.modules)
        stated = [claim for each in documents.values() for claim in claims.of_document(each)]
        self._survey.settle([*stated, *linker.claims(reading.modules)], found)
        found.facts += [each.bad_syntax for each in documents.values() if each.bad_syntax]
        found.lines += sum(each.lines for each in documents.values())
        if reading.modules:
            linker.fetch(reading.modules, claims, found)
            try:
                self._compile(case, project, linker, reading.modules, found, visit)
            except UnavailableError as error:
                found.unchecked.append(unchecked_after(error, "JavaScript and TypeScript APIs"))
        return found

    def close(self) -> None:
        self._compiler.close()

    def _compile(
        self,
        case: Case,
        project: Project,
        linker: Linker,
        modules: list[Module],
        found: Inspection,
        visit: Callable[[Scene], None] | None,
    ) -> None:
        executable = fetch_compiler(self._npm)
        node = self._node_types(project, modules[0].folder)
        tree = self._tree(linker, node)
        for name, error in tree.failures.items():
            found.unchecked.append(unchecked_after(error, f"package {name}"))
        layout = lay_out(project, linker, tree, node, self._strict)
        with self._compiler.open(executable, layout) as program:
            scene = Scene(
                project=project,
                linker=linker,
                tree=tree,
                node=node,
                program=program,
                library=self._library,
                globals_folder=executable.parent,
                prompt=case.prompt or "",
            )
            if visit:
                visit(scene)
                return
            paths = [ROOT + module.path for module in modules]
            heard = [
                program.diagnostics(phase, paths)
                for phase in ("Syntactic", "Semantic", "Suggestion")
            ]
            for module, path in zip(modules, paths, strict=True):
                scene.hear(module, heard[1][path])
                syntax, remarks = (
                    [complaint_of(module, d) for d in heard[at][path]] for at in (0, 2)
                )
                found.facts += self._judge(scene, module, syntax, remarks)

    def _judge(
        self, scene: Scene, module: Module, syntax: list[Complaint], remarks: list[Complaint]
    ) -> list[object]:
        broken = syntax_faults.syntax_fault(module, syntax)
        if module.path.endswith((".d.ts", ".d.mts", ".d.cts")):
            return [broken] if broken else []
        facts = list(_imports(scene, module))
        if broken:
            return [broken, *facts]
        for check in (check_members, check_calls, check_names, check_types):
            facts += check(scene, module)
        facts += [*syntax_faults.early_errors(scene, module), *syntax_faults.too_new(scene, module)]
        if self._strict:
            places = (getattr(fact, "location") for fact in facts)  # noqa: B009
            facts += strict_faults(scene, module, {(at.line, at.column) for at in places})
        return [*facts, *check_deprecations(scene, module, remarks)]

    def _node_types(self, project: Project, folder: str) -> Unpacked:
        """Those of the newest Node that the project allows."""
        newest = node_versions(project, folder).newest
        wanted = f"<{max(newest, _OLDEST_DECLARED_NODE) + 1}.0.0" if newest else ""
        if not (release := self._npm.find(_NODE_TYPES, wanted)):
            raise UnavailableError(
                f"{self._npm.registry_for(_NODE_TYPES).label} lacks {_NODE_TYPES}"
            )
        return release

    def _tree(self, linker: Linker, node: Unpacked) -> Tree:
        packages = [each for each in linker.targets.values() if isinstance(each, Package)]
        roots = dict.fromkeys(r for each in packages for r in (each.release, each.types) if r)
        shared = {release.name: release for release in roots}
        return self._trees.get(
            frozenset(release.key for release in (node, *roots)),
            lambda: build_tree(self._npm, [node, *roots], shared),
            lambda tree: not tree.failures and all(each in tree.beside for each in (node, *roots)),
        )


def _imports(scene: Scene, module: Module) -> Iterator[object]:
    for each in module.imports:
        match scene.target(each):
            case Builtin(name):
                yield from check_builtin(scene, module, each, name)
            case Package() as package:
                yield from PackageImport(scene, module, each, package).check()
            case Own() as own:
                yield from check_own(scene, module, each, own)
