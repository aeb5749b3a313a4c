"""Java, Kotlin and Scala as a `Language`."""

from typing import TYPE_CHECKING

from sayso.code.dependencies.collect import Collector
from sayso.code.dependencies.language import PackagesOnly
from sayso.code.dependencies.model import Collected, DependencyList, FileFormat

if TYPE_CHECKING:
    from sayso.code.dependencies.registries import Registries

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
        "settings.gradle",
        "settings.gradle.kts",
        "build.gradle",
        "build.gradle.kts",
        "gradle.properties",
    )

    def read(self, material: Collected) -> DependencyList:
        from sayso.code.languages.jvm.coordinates import read_jvm

        return read_jvm(material)

    def open_registries(self) -> "Registries":
        from sayso.code.dependencies.registries import Ecosystem, Registries
        from sayso.packages import mirrors
        from sayso.packages.maven import Maven

        ecosystem = Ecosystem(
            noun="Maven artifacts",
            setting="maven_url",
            addresses=mirrors.maven_addresses,
            client=Maven,
            joiner=":",
        )
        return Registries(ecosystem, self.settings, self.cache, self.http)
