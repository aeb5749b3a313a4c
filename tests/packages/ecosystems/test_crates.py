import pytest

HEAD = '[package]\nname = "harbour"\nversion = "0.1.0"\n\n'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[dependencies]\nsea_tides = "1"\nabsent = "1"', ["package absent"]),
        ('[dependencies]\nsea-tides = { version = "0.9", features = ["a"] }', []),
        ('[dev-dependencies]\nsea_tides = "3.0"', ["version sea_tides"]),
        ('[build-dependencies]\nabsent.version = "1"', ["package absent"]),
        ('[dependencies.sea_tides]\nversion = "0.8"', ["version 0.8"]),
        ('[dependencies]\nsea_tides = "=1.1.0"', ["yanked-release sea_tides"]),
        ('[dependencies]\nsea_tides = "1.1.0"', []),
        ('[dependencies]\nsecret = { package = "sea_tides", version = "1" }', []),
        ('[dependencies]\nserde = { package = "absent" }', ["package absent"]),
        ("[target.'cfg(unix)'.dependencies]\nabsent = \"1\"", ["package absent"]),
        ('[workspace.dependencies]\nabsent = "1"', ["package absent"]),
        ("[dependencies]\nsecret.workspace = true", []),
        ('[dependencies]\nsecret = { path = "../s", version = "1" }', []),
        ('[dependencies]\nsecret = { git = "https://git.test/s" }', []),
        ('[dependencies]\nsecret = { version = "1", registry = "ours" }', []),
        ('[dependencies]\nsecret = "1"\n[patch.crates-io]\nsecret = { path = "s" }', []),
    ],
)
def test_a_manifest_as_a_file_and_in_an_answer(flagged, text, expected):
    assert flagged({"Cargo.toml": HEAD + text}) == expected
    assert flagged(f"Add this:\n\n```toml\n{text}\n```\n") == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cargo add sea_tides absent --features a,b", ["package absent"]),
        ("cargo +nightly install --locked sea_tides@1.0.0", ["version sea_tides@1.0.0"]),
        ("cargo add sea_tides@1.0.0 -p secret", []),
        ("cargo install sea_tides --version 7", ["version sea_tides"]),
        ("cargo install sea_tides --version $VERSION", []),
        ("cargo install secret --git https://git.test/s", []),
        ("cargo add secret --registry=ours", []),
        ("cargo install --path .", []),
        ("cargo add <crate> my_crate crate-name", []),
        ("cargo new secret && cargo add secret", []),
    ],
)
def test_commands(flagged, command, expected):
    assert flagged(f"```sh\n{command}\n```") == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("use sea_tides::Tide;\nuse absent::{a, b};", ["package absent"]),
        ("extern crate absent;", ["package absent"]),
        ("use std::io;\nuse crate::secret;\nuse secret::a;", []),
        ("mod secret;\nuse secret::a;", []),
        ("use super::*;\nuse secret::a;", []),
        ('/*\nuse secret::a;\n*/\nlet s = r#"\nuse secret::a;\n"#;', []),
    ],
)
def test_imports(flagged, code, expected):
    assert flagged(f"```rust\n{code}\n```") == expected
    assert flagged(code, language="rust") == expected


def test_a_workspace(flagged):
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["a", "b"]',
        "a/Cargo.toml": '[package]\nname = "secret-core"\n[dependencies]\nsea-tides = "1"',
        "b/Cargo.toml": '[package]\nname = "b"\n[dependencies]\nsecret-core = "1"',
        "b/src/main.rs": "use secret_core::x;\nuse tides::y;\nuse absent::z;",
    }
    assert flagged(files) == ["unresolved-import absent"]


def test_a_project_that_replaces_the_registry(flagged, check):
    config = '[source.crates-io]\nreplace-with = "ours"\n[source.ours]\nregistry = "sparse+x"'
    files = {"a/Cargo.toml": '[dependencies]\nsecret = "1"'}
    assert flagged(files, context={".cargo/config.toml": config}) == []
    (note,) = check(files, context={".cargo/config.toml": config}).unchecked
    assert note.what == "package secret"


def test_a_locked_yanked_release_still_builds(check):
    files = {"Cargo.toml": '[dependencies]\nsea_tides = "=1.1.0"'}
    reports = check(files), check(files, context={"Cargo.lock": "version = 4"})
    assert [report.findings[0].severity for report in reports] == ["high", "medium"]


def test_other_tools_have_such_tables_too(flagged):
    assert flagged('In `pixi.toml`:\n\n```toml\n[dependencies]\nsecret = "1"\n```') == []


def test_a_broken_manifest(check):
    text = '[dependencies]\nserde = "1'
    assert [each.rule for each in check({"Cargo.toml": text}).findings] == ["syntax-error"]
    excerpt = check(f"```toml\n{text}\n```")
    assert (excerpt.findings, len(excerpt.unchecked)) == ((), 1)


@pytest.mark.parametrize("name", ["a", "ab", "abc", "Abcd", "a-b_c"])
def test_paths_in_the_index(flagged, mirrors, name):
    mirrors.crates.publish(name, "1.0.0")
    assert flagged({"Cargo.toml": f'[dependencies]\n{name.replace("-", "_")} = "1"'}) == []


@pytest.mark.parametrize("status", [410, 451])
def test_other_ways_to_say_absent(flagged, mirrors, status):
    mirrors.crates.fail(status, "absent")
    assert flagged("`cargo add absent`") == ["package absent"]
