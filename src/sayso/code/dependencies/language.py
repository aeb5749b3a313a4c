"""The base of a `Language` whose packages are checked, but not its code."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from posixpath import dirname, join
from typing import TYPE_CHECKING, ClassVar

from msgspec import Struct

from sayso.code.dependencies.collect import Collector
from sayso.code.dependencies.model import Collected, Dependency, DependencyList, Ecosystem
from sayso.code.language import Language
from sayso.code.result import CodeResult
from sayso.core.text import split_lines
from sayso.input.document import Document, Input
from sayso.input.walk import optional_text, upwards

if TYPE_CHECKING:
    from sayso.code.dependencies.registries import Registries


class ParsedDependencies(Struct, frozen=True):
    public: list[Dependency]
    """Those that a registry may be asked about."""
    result: CodeResult


class PackagesOnly(Language[ParsedDependencies]):
    checks_code = False
    collector: ClassVar[Collector]
    context_files: ClassVar[tuple[str, ...]]
    """Manifests in the folders above, which say which names are private or the project's own."""

    @abstractmethod
    def read(self, material: Collected) -> DependencyList:
        """Read the dependencies out of the files, blocks and commands."""

    @abstractmethod
    def ecosystem(self) -> Ecosystem: ...

    def parse(self, given: Input, result: CodeResult) -> ParsedDependencies | None:
        if not any(map(self.collector.concerns, given.documents)):
            return None
        from sayso.code.dependencies.public import public_dependencies

        material, files = self.collector.collect(given), given.case.files
        reading, checked = self.read(material), {None, *files}
        result.quoted |= material.quoted
        result.facts += [bad for bad in reading.bad_syntax if bad.location.file in checked]
        result.unchecked += [entry for at, entry in reading.unchecked if at.file in checked]
        claimed = [each for each in reading.dependencies if each.origin.file in checked]
        manifests = (text for path, text in files.items() if self.is_manifest(path))
        result.lines += sum(len(split_lines(text.rstrip())) for text in manifests)
        taken = {(each.origin.file or "", each.location.line) for each in claimed}
        result.lines += sum(not self.is_manifest(file) for file, _ in taken)
        public = public_dependencies(claimed, reading, result)
        return ParsedDependencies(public, result) if public else None

    def resolve(self, batch: Sequence[ParsedDependencies]) -> None:
        for parsed in batch:
            self._registries.check(parsed.public, parsed.result)

    @cached_property
    def _registries(self) -> "Registries":
        from sayso.code.dependencies.registries import Registries

        return Registries(self.ecosystem(), self.settings, self.cache, self.http)

    @classmethod
    def is_manifest(cls, path: str) -> bool:
        return bool((kind := cls.collector.format_of(path)) and not kind.is_source)

    @classmethod
    def read_context(cls, root: Path, checked: Sequence[Document]) -> Mapping[str, str]:
        own = [each.file or "" for each in checked if cls.collector.concerns(each)]
        folders = sorted({above for path in own for above in upwards(dirname(path))})
        paths = [join(folder, name) for folder in folders for name in cls.context_files]
        return {path: text for path in paths if (text := optional_text(root / path, root))}
