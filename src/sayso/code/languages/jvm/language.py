"""Java, Kotlin and Scala as a `Language`."""

from sayso.code.dependencies.collect import Collector
from sayso.code.dependencies.language import PackagesOnly
from sayso.code.dependencies.model import Collected, DependencyList, Ecosystem, FileFormat

_FORMATS = (
    FileFormat("version catalog", (".versions.toml",), ("toml",), r"^\[libraries\]"),
    FileFormat(
        "pom.xml", ("/pom.xml",), ("xml", "maven", "pom", "html"), "<artifactId>|<repository>"
    ),
    FileFormat(
        "Gradle",
        (".gradle", ".gradle.kts"),
        ("gradle", "groovy", "kotlin", "kts", "kt", "java"),
        r"^[ \t]*+(?:dependencies|repositories)\s*+\{|^[ \t]*+\w*(?:mplementation|api|Only)[ (]",
    ),
    FileFormat("gradle.properties", ("/gradle.properties",)),
)


class Jvm(PackagesOnly):
    collector = Collector(
        _FORMATS,
        command=r"\bmvnw? ",
        block_sign=r"artifactId|\[libraries\]|[\"'][\w.-]++:[\w.-]++[:\"']|\bgroup\s*+[:=]",
    )
    context_files = (
        "pom.xml",
        *(f"{name}.gradle{kts}" for name in ("settings", "build") for kts in ("", ".kts")),
        "gradle.properties",
    )

    def read(self, material: Collected) -> DependencyList:
        from sayso.code.languages.jvm.coordinates import read_jvm

        return read_jvm(material)

    def ecosystem(self) -> Ecosystem:
        from sayso.packages import mirrors
        from sayso.packages.maven import Maven

        return Ecosystem("Maven artifacts", "maven_url", mirrors.maven_addresses, Maven, ":")
