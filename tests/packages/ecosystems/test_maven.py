import pytest


def dependency(name, version="1.2.0", more="", tag="dependency"):
    group, artifact = name.split(":")
    return (
        f"<{tag}>\n  <groupId>{group}</groupId>\n  <artifactId>{artifact}</artifactId>\n"
        f"  <version>{version}</version>{more}\n</{tag}>\n"
    )


def pom(body):
    return (
        '<?xml version="1.0"?>\n<project xmlns="http://maven.apache.org/POM/4.0.0">\n'
        f"<groupId>net.harbour</groupId><artifactId>app</artifactId>\n{body}</project>"
    )


def repository(url):
    return f"<repositories><repository><url>{url}</url></repository></repositories>"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (dependency("dev.sea:tides") + dependency("dev.sea:absent"), ["package absent"]),
        (dependency("dev.sea:tides", "1.2"), ["version 1.2"]),
        (dependency("dev.sea:tides", "1.1.0"), []),
        (dependency("dev.sea:tides", "[1.0,2.0)"), []),
        (dependency("dev.sea:tides", "(1.2.0,)"), ["version (1.2.0,)"]),
        (dependency("dev.sea:tides", "${unknown}"), []),
        (
            "<properties><v>7.0</v></properties>\n" + dependency("dev.sea:tides", "${v}"),
            ["version 7.0"],
        ),
        (dependency("dev.sea:absent", tag="plugin"), ["package absent"]),
        (f"<!-- {dependency('dev.sea:secret')} -->&oslash;", []),
        (dependency("dev.sea:tides", more=dependency("dev.sea:secret", tag="exclusion")), []),
        (dependency("dev.sea:secret", more="<scope>system</scope>"), []),
        (dependency("dev.sea:secret", "2.0-SNAPSHOT"), []),
        (dependency("dev.sea:secret") + repository("https://maven.test/ours"), []),
        (dependency("dev.corp:secret-parent", tag="parent") + dependency("dev.sea:secret"), []),
        (
            repository("https://jitpack.io")
            + dependency("com.github.sea:other")
            + dependency("dev.sea:absent"),
            ["package absent"],
        ),
    ],
)
def test_a_pom_as_a_file_and_in_an_answer(flagged, body, expected):
    assert flagged({"pom.xml": pom(body)}) == expected
    assert flagged(f"```xml\n{body}\n```") == expected


def test_modules_inherit_and_are_never_looked_up(flagged):
    child = dependency("net.harbour:app", tag="parent") + "<artifactId>secret-web</artifactId>"
    child += dependency("net.harbour.tools:secret") + dependency("dev.sea:tides", "${v}")
    files = {
        "pom.xml": pom("<properties><v>7.0</v></properties>"),
        "web/pom.xml": f"<project>{child}</project>",
    }
    assert flagged(files) == ["version ${v}"]


def test_a_list_of_plugins_is_no_artifact(flagged, mirrors):
    mirrors.maven.pages["dev/sea/absent/maven-metadata.xml"] = "<metadata><plugins/></metadata>"
    assert flagged({"pom.xml": pom(dependency("dev.sea:absent"))}) == ["package absent"]


def test_an_artifact_with_dots_and_no_metadata(flagged, mirrors):
    mirrors.maven.publish("dev.sea:sea.charts", unlisted=["1.2.0"])
    assert flagged({"pom.xml": pom(dependency("dev.sea:sea.charts"))}) == []


def test_a_pom_that_is_cut_off(check):
    report = check({"pom.xml": pom(dependency("dev.sea:tides"))[:-70]})
    assert [each.rule for each in report.findings] == ["syntax-error"]


def test_a_pom_defines_no_entities(check, tmp_path):
    (tmp_path / "name").write_text("from-disk")
    doctype = f'<!DOCTYPE p [<!ENTITY x SYSTEM "{(tmp_path / "name").as_uri()}">]>'
    report = check({"pom.xml": f"{doctype}<project>{dependency('dev.sea:tides&x;')}</project>"})
    assert (report.findings, report.unchecked) == ((), ())


ABSENT = "implementation 'dev.sea:absent:1.0'"
SECRET = "implementation 'dev.sea:secret:1.0'"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"repositories {{ mavenCentral(); google() }}\n{ABSENT}", ["package dev.sea:absent"]),
        ('testImplementation("dev.sea:tides:3.+")', ["version dev.sea:tides"]),
        ('implementation("dev.sea:tides:1.+:tests@jar")', []),
        ('implementation(platform("dev.sea:absent:1"))', ["package dev.sea:absent"]),
        ("api group: 'dev.sea', name: 'absent', version: '1'", ["package absent"]),
        ('val sea = "7.0"\nimplementation("dev.sea:tides:$sea")', ["version 7.0"]),
        ("ext { sea = '1.2.0' }\nimplementation \"dev.sea:tides:${sea}\"", []),
        ("implementation 'dev.sea:tides:' + sea", []),
        ("implementation 'androidx.core:core-ktx:1.0'", []),
        (f"implementation project(':secret')\n// {SECRET}\n/* {SECRET} */", []),
        (f"repositories {{ maven {{ url 'https://maven.test' }} }}\n{SECRET}", []),
        (f"repositories {{ maven {{ url = uri(ours) }} }}\n{SECRET}", []),
        (f"repositories {{ mavenLocal() }}\n{SECRET}", []),
        (f"group = 'dev.sea.app'\n{SECRET}", []),
        (
            f"publishing {{ repositories {{ maven {{ url 'https://maven.test' }} }} }}\n{ABSENT}",
            ["package dev.sea:absent"],
        ),
    ],
)
def test_gradle_as_a_file_and_in_an_answer(flagged, text, expected):
    assert flagged({"build.gradle": text}) == expected
    assert flagged(f"```groovy\n{text}\n```") == expected


CATALOG = """[versions]
sea = "7.0"
[libraries]
one = "dev.sea:tides:1.2.0"
two = { module = "dev.sea:tides", version.ref = "sea" }
three = { group = "dev.sea", name = "absent", version = { strictly = "1" } }
"""


def test_a_version_catalog(flagged):
    files = {"gradle/libs.versions.toml": CATALOG}
    assert flagged(files) == ["version sea", "package three"]
    private = {"settings.gradle": "", "app/build.gradle": "repositories { maven(ours) }"}
    assert flagged(files, context=private) == []


def test_commands(flagged):
    text = "mvn dependency:get -Dartifact=dev.sea:tides:9\n./mvnw dev.sea:absent:1:run clean:clean"
    assert flagged({"get.sh": text}) == ["version dev.sea:tides:9", "package dev.sea:absent:1:run"]


@pytest.mark.parametrize("version", ["1.x.x", "YOUR_VERSION", "X.Y.Z"])
def test_a_stand_in_for_a_version_is_a_fault_only_in_a_file(flagged, version):
    body = dependency("dev.sea:tides", version)
    assert flagged(f"```xml\n{body}```") == []
    assert flagged({"pom.xml": pom(body)}) == [f"version {version}"]


@pytest.mark.parametrize("name", ["${group}:tides", "dev sea:tides", ":tides"])
def test_a_name_that_cannot_be_looked_up_is_listed(check, name):
    report = check({"pom.xml": pom(dependency(name))})
    assert [note.what for note in report.unchecked] == [f"package {name}"]
