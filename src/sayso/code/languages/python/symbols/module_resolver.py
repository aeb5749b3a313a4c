"""Everything that a program can import, found by module name."""

from collections.abc import Sequence

from sayso.code.languages.python import stdlib
from sayso.code.languages.python.project.unit import PythonVersion
from sayso.code.languages.python.symbols.entities import Entity, Gap, ModuleRef, follow
from sayso.code.languages.python.symbols.source_root import SourceRoot

_MAX_REMEMBERED = 20_000


class ModuleResolver:
    """One of two views of the same shelves.

    The source view is what runs, and falls back on stubs for compiled code. The stub view is
    what a type checker sees.
    """

    def __init__(
        self, shelves: Sequence[SourceRoot], python: PythonVersion, prefer_stubs: bool
    ) -> None:
        self.shelves = shelves
        self.python = python
        self._prefer_stubs = prefer_stubs
        self._modules: dict[str, ModuleRef | Gap] = {}

    def module(self, name: str) -> ModuleRef | Gap:
        if name in self._modules:
            return self._modules[name]
        found = self._locate(name) if name.strip(".") else Gap.ABSENT
        # Checked code chooses the names that miss, so those must not pile up for ever.
        is_kept = isinstance(found, ModuleRef) or len(self._modules) < _MAX_REMEMBERED
        return self._modules.setdefault(name, found) if is_kept else found

    def find(self, module: str, dotted: str) -> Entity:
        return follow(self.module(module), tuple(dotted.split(".")))

    def _locate(self, name: str) -> ModuleRef | Gap:
        top, slash, rest = name.replace(".", "/").partition("/")
        stem, stub_stem = top + slash + rest, f"{top}-stubs{slash}{rest}"
        source = [f"{stem}/__init__.py", f"{stem}.py"]
        stubs = [f"{stem}/__init__.pyi", f"{stem}.pyi"]
        beside = [f"{stub_stem}/__init__.pyi", f"{stub_stem}.pyi"]
        order = stubs + source if self._prefer_stubs else source + stubs
        real: ModuleRef | Gap = Gap.ABSENT
        described: ModuleRef | None = None
        for shelf in self.shelves:
            if shelf.role == "stubs":
                described = described or self._first(name, shelf, beside + stubs)
            elif real is Gap.ABSENT and self._may_hold(shelf, name):
                opaque = shelf.is_opaque(name)
                real = Gap.OPAQUE if opaque else self._first(name, shelf, order) or Gap.ABSENT
                if opaque:  # A wheel may carry a stub package for its own compiled module.
                    described = described or self._first(name, shelf, beside)
        if described and (self._prefer_stubs or real is Gap.OPAQUE):
            return described
        for shelf in self.shelves if real is Gap.ABSENT else ():
            if shelf.has_folder(stem):
                return ModuleRef(self, name, shelf, None)
        if real is Gap.ABSENT and "." not in name and stdlib.in_stdlib(name, self.python):
            return Gap.OPAQUE
        return real

    def _may_hold(self, shelf: SourceRoot, name: str) -> bool:
        return shelf.role != "stdlib" or stdlib.in_stdlib(name, self.python)

    def _first(self, name: str, shelf: SourceRoot, paths: list[str]) -> ModuleRef | None:
        return next((ModuleRef(self, name, shelf, p) for p in paths if shelf.has_file(p)), None)
