"""What Maven and Gradle builds share: coordinates, and the repositories beside Maven Central."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from sayso.code.dependencies import model
from sayso.code.dependencies.arguments import literal
from sayso.code.dependencies.model import Collected, Dependency, DependencyList, DependencyOrigin
from sayso.code.languages.jvm.gradle import read_gradle
from sayso.code.languages.jvm.pom import read_poms
from sayso.input.shell.reader import Command

_CENTRAL = re.compile(
    r"https?://(?:repo\d?\.maven(?:\.apache)?\.org|central\.(?:maven\.org|sonatype\.com)"
    r"|(?:s01\.)?oss\.sonatype\.org|repository\.apache\.org|plugins\.gradle\.org"
    r"|maven\.google\.com|dl\.google\.com)(?:/|$)"
)
"""Central, the snapshots and staging beside it, and those whose groups `_HOSTED_APART` covers."""
_SERVE_GROUPS = {
    "jitpack.io": ("com.github.", "com.gitlab.", "org.bitbucket.", "com.gitee."),
    "repo.spring.io": (
        "org.springframework.",
        "io.spring.",
        "io.micrometer.",
        "io.projectreactor.",
    ),
    "packages.confluent.io": ("io.confluent.", "org.apache.kafka."),
}
# Real artifacts that Central lacks, in whole or in part. An excerpt seldom shows its repositories.
_HOSTED_APART = tuple(
    f"{group}."
    for group in """androidx android.arch com.android com.google.android com.google.firebase
    com.google.gms com.google.mlkit com.google.ar com.google.ads com.google.maps.android
    com.google.testing.platform com.google.mediapipe com.google.oboe com.google.ai org.chromium
    com.crashlytics com.huawei com.mapbox io.confluent org.geotools org.jenkins-ci io.jenkins
    com.atlassian org.spigotmc org.bukkit io.papermc net.minecraftforge net.fabricmc net.neoforged
    com.mojang com.aspose com.oracle org.mule com.mulesoft org.gradle com.gradle gradle.plugin
    org.opensaml net.shibboleth com.jetbrains org.jetbrains.intellij com.lightbend com.typesafe.akka
    """.split()
)
# Under these, the third part of a group is the first that tells one owner from another.
_SHARED = ("com.github", "io.github", "io.gitlab", "org.apache", "org.eclipse", "com.google")
_PLACEHOLDER = re.compile(
    r"(?i)(?:\w+\.)?(?:example|acme|company|your\w*|my(?!sql|batis)\w*|group(?:-?id)?)[.:]"
)
_ARTIFACT = re.compile(r"(?:-Dartifact=|(?=\S+:\S+:\S+:))([\w.-]+:[\w.-]+):([^:]+)\S*")


def read_jvm(material: Collected) -> DependencyList:
    reading = DependencyList()
    repositories = [*read_poms(material, reading), *read_gradle(material, reading)]
    for command, origin in material.commands:
        reading.dependencies += _fetched(command, origin)
    added: tuple[str, ...] = ()
    for scope, address in repositories:
        host = address.partition("://")[2].partition("/")[0].removeprefix("www.")
        added += _SERVE_GROUPS.get(host, ())
        if host not in _SERVE_GROUPS and not _CENTRAL.match(address):
            reading.private_scopes.setdefault(scope, model.MAYBE_PRIVATE)
    owners = {_owner(name) for name in reading.own}
    reading.dependencies = [
        _placed(each, owners, added)
        for each in reading.dependencies
        if not (each.origin.is_answer and _PLACEHOLDER.match(each.name))
    ]
    return reading


def _placed(dependency: Dependency, owners: set[str], added: tuple[str, ...]) -> Dependency:
    group = dependency.name.partition(":")[0] + "."
    if dependency.why_private:
        return dependency
    if _owner(dependency.name) in owners:
        return replace(dependency, why_private=model.SAME_OWNER)
    if dependency.requirement.endswith("SNAPSHOT"):
        return replace(dependency, why_private="snapshots are not on Maven Central")
    if group.startswith(added):
        return replace(dependency, why_inconclusive=model.MAYBE_PRIVATE)
    may_be_jitpack = dependency.origin.is_answer and group.startswith(_SERVE_GROUPS["jitpack.io"])
    if may_be_jitpack or group.startswith(_HOSTED_APART):
        reason = "its group also publishes outside Maven Central"
        return replace(dependency, why_inconclusive=reason)
    return dependency


def _owner(name: str) -> str:
    parts = name.partition(":")[0].split(".")
    return ".".join(parts[: 3 if ".".join(parts[:2]) in _SHARED else 2])


def _fetched(command: Command, origin: DependencyOrigin) -> Iterator[Dependency]:
    """`mvn dependency:get -Dartifact=g:a:v`, and a plugin's goal as in `mvn g:a:v:goal`."""
    texts = [word.text for word in command.words]
    if not texts or texts[0].rpartition("/")[2] not in ("mvn", "mvnw"):
        return
    is_private = any(x.startswith(("-DremoteRepo", "-DrepoUrl", "-s", "--sett")) for x in texts)
    why_private = model.MAYBE_PRIVATE if is_private else None
    for word in command.words[1:]:
        if found := _ARTIFACT.fullmatch(word.text):
            place = word.place.slice(found.start(1))
            yield origin.dependency(found[1], literal(found[2]), place, why_private)
