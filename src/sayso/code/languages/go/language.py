"""Go as a `Language`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sayso.code.dependencies.collect import Collector
from sayso.code.dependencies.language import PackagesOnly
from sayso.code.dependencies.model import Collected, DependencyList, Ecosystem, FileFormat
from sayso.input.document import Document
from sayso.input.walk import optional_text

_FORMATS = (
    FileFormat(
        "go.mod",
        ("/go.mod",),
        ("go", "golang", "mod", "gomod", "go-mod"),
        r"^module \S+\s*$|^require\s+(?:\(|\S+ v\d)",
    ),
    FileFormat("Go", (".go",), ("go", "golang"), r"^package \w+\s*$", is_source=True),
)


class Go(PackagesOnly):
    names = ("Go",)
    collector = Collector(
        _FORMATS,
        command=r"\b(?:go (?:get|install|run|mod|env)|GO(?:PRIVATE|PROXY|NOPROXY|NOSUMDB))",
        block_sign=r"(?i:```\s*+(?:go|golang)\b)|require\s++(?:\(|\S++ v\d)",
        in_prose=r"go (?:get|install)(?= \S+\.\w+/)",
    )
    context_files = ("go.mod",)

    def read(self, material: Collected) -> DependencyList:
        from sayso.code.languages.go.dependencies import read_go

        return read_go(material)

    def ecosystem(self) -> Ecosystem:
        from sayso.code.languages.go.dependencies import is_matched
        from sayso.packages import mirrors
        from sayso.packages.go import GoProxy

        private = mirrors.go_private_patterns()

        def why_private(path: str) -> str | None:
            return "your Go settings mark it as private" if is_matched(path, private) else None

        return Ecosystem("Go modules", "go_url", mirrors.go_addresses, GoProxy, "@", why_private)

    @classmethod
    def read_context(cls, root: Path, checked: Sequence[Document]) -> Mapping[str, str]:
        """Also read the places where a project sets GOPRIVATE."""
        found = dict(super().read_context(root, checked))
        if any(cls.collector.format_of(each.file or "") for each in checked):
            paths = [root / name for name in ("Makefile", "Dockerfile", ".gitlab-ci.yml")]
            for path in (*paths, *sorted(root.glob(".github/workflows/*.y*ml"))):
                if text := optional_text(path, root):
                    found[path.relative_to(root).as_posix()] = text
        return found
