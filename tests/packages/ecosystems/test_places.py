"""Where commands stand, and which registry is asked."""

import os
from pathlib import Path

import pytest
from command import run

from sayso.packages import mirrors as settings

COMMANDS = {
    "pip install {}": "example-absent",
    "cargo install {}": "absent",
    "gem install {}": "absent",
    "go install {}": "sea.test/absent",
}
STEPS = "jobs:\n  a:\n    steps:\n      - "
PLACES = [
    ("Dockerfile", "FROM x\nRUN --mount=type=cache,target=/c true \\\n# why\n\n  && CMD"),
    ("api.Dockerfile", "from x\nrun CMD"),
    ("Dockerfile.dev", "FROM x\nRUN <<EOF\nset -e\nCMD\nEOF"),
    ("Containerfile", 'FROM x\nRUN ["sh", "-c", "CMD"]'),
    (".github/workflows/ci.yml", STEPS + "run: CMD"),
    (".github/workflows/ci.yml", STEPS + "run: |\n          true\n          CMD\n        name: x"),
    (".github/workflows/ci.yml", STEPS + "run: >-\n          true &&\n          CMD\n"),
    (".github/workflows/ci.yml", STEPS + 'run: "CMD ${{ matrix.more }}"'),
    (".gitlab-ci.yml", "a: &a\n  script:\n    - !reference [x, y]\n    - CMD\nb: *a"),
    (".circleci/config.yml", STEPS + "run:\n          command: CMD"),
    ("Makefile", "setup:\n\t@CMD"),
    ("setup.sh", "cat <<EOF\ntext\nEOF\nbash -c 'CMD'"),
    ("README.md", "First run `CMD`."),
    ("README.md", "1. Run CMD and wait."),
    ("README.md", "```yaml\n- name: x\n  run: CMD\n```"),
    ("README.md", "```dockerfile\nRUN CMD\n```"),
]
NOT_COMMANDS = [
    ("Dockerfile", "FROM x\n# RUN CMD\nCOPY <<EOF /notes\nRUN CMD\nEOF\nLABEL a='CMD'"),
    (".github/workflows/ci.yml", STEPS + "name: CMD\n        with:\n          body: CMD"),
    ("setup.sh", "cat > notes <<'EOF'\nCMD\nEOF\necho CMD"),
    ("README.md", "Do not run `CMD`."),
]


def files_for(path, template):
    return {
        f"{at}/{path}": template.replace("CMD", command.format(name))
        for at, (command, name) in enumerate(COMMANDS.items())
    }


@pytest.mark.parametrize(("path", "template"), PLACES)
def test_a_command_is_found_in_its_place(flagged, path, template):
    assert flagged(files_for(path, template)) == [f"package {n}" for n in COMMANDS.values()]


@pytest.mark.parametrize(("path", "template"), NOT_COMMANDS)
def test_text_that_is_never_run(flagged, path, template):
    assert flagged(files_for(path, template)) == []


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("Dockerfile", "ENV {name}={value} A=b\nRUN {command}"),
        ("Dockerfile", "ENV {name} {value}\nRUN {command}"),
        (".github/workflows/a.yml", "steps:\n- run: {command}\n  env:\n    {name}: {value}"),
        (".gitlab-ci.yml", "variables:\n  {name}: {value}\na:\n  script: {command}"),
    ],
)
def test_variables_make_names_private(flagged, path, template):
    for name, value, command in [
        ("PIP_INDEX_URL", "https://index.test/simple", "pip install secret"),
        ("GOPRIVATE", "git.test", "go get git.test/secret"),
    ]:
        assert flagged({path: template.format(name=name, value=value, command=command)}) == []


def test_the_wrong_way_shown_before_the_right_one(check):
    text = "Instead of:\n```ruby\ngem 'tides', '9'\n```\nuse:\n```ruby\ngem 'tides'\n```"
    assert [finding.severity for finding in check(text).findings] == ["low"]


def test_a_registry_that_is_turned_off(check, mirrors, monkeypatch):
    monkeypatch.setenv("SAYSO_CRATES_URL", "")
    report = check("`cargo add absent other`")
    assert [(note.what, note.failed) for note in report.unchecked] == [("crates", False)]
    assert (report.decision, report.coverage.unknown) == ("unverified", 2)
    assert not mirrors.crates.requests


def test_a_registry_that_is_down_is_soon_left_alone(check, mirrors):
    mirrors.gems.fail(500)
    report = check({"Gemfile": "\n".join(f"gem 'tide{n}'" for n in range(100))})
    assert (report.decision, len(report.unchecked), report.findings) == ("incomplete", 100, ())
    assert len(mirrors.gems.requests) < 50


def test_a_project_cannot_name_a_registry(mirrors, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sayso.toml").write_text(f'go-url = "{mirrors.go.url}"')
    assert "cannot set `go_url`" in run("check", stdin="`go get sea.test/x`").refusal()


MIRROR = "<mirror><id>m</id><mirrorOf>{}</mirrorOf><url>https://{}.test/</url></mirror>"
LOGIN = "<server><id>m</id><username>me</username><password>a@b</password></server>"
REPLACED = '[source.crates-io]\nreplace-with = "m"\n'


@pytest.mark.parametrize(
    ("ecosystem", "file", "text", "expected"),
    [
        (
            "crates",
            ".cargo/config.toml",
            REPLACED + '[source.m]\nregistry = "sparse+https://m.test/"',
            ["https://m.test/"],
        ),
        (
            "crates",
            ".cargo/config.toml",
            REPLACED + '[registries.m]\nindex = "sparse+https://m.test/"',
            ["https://m.test/"],
        ),
        ("crates", ".cargo/config", REPLACED + '[source.m]\ndirectory = "vendor"', []),
        ("crates", ".cargo/config.toml", "source = 1", []),
        (
            "rubygems",
            ".bundle/config",
            'BUNDLE_MIRROR__HTTPS://RUBYGEMS__ORG/: "https://m.test/"',
            ["https://m.test/"],
        ),
        (
            "rubygems",
            ".gemrc",
            ":sources:\n- https://m.test/\n- https://n.test/",
            ["https://m.test/", "https://n.test/"],
        ),
        ("rubygems", "config/gem/gemrc", ":sources:\n- https://m.test/", ["https://m.test/"]),
        (
            "rubygems",
            ".bundle/config",
            'BUNDLE_MIRROR__ALL: "https://my-m.test/"\nBUNDLE_MY___M__TEST: "me:a@b"',
            ["https://me:a%40b@my-m.test/"],
        ),
        (
            "maven",
            "conf/settings.xml",
            f"<s><mirrors>{MIRROR.format('*', 'm')}</mirrors></s>",
            ["https://m.test/"],
        ),
        (
            "maven",
            ".m2/settings.xml",
            f"<s><mirrors>{MIRROR.format('*', 'n')}{MIRROR.format('central', 'm')}</mirrors></s>",
            ["https://m.test/"],
        ),
        (
            "maven",
            ".m2/settings.xml",
            f"<s><mirrors>{MIRROR.format('*,!x', 'm')}</mirrors><servers>{LOGIN}</servers></s>",
            ["https://me:a%40b@m.test/"],
        ),
        (
            "go",
            "go-env",
            "GOPROXY=https://m.test|n.test,direct",
            ["https://m.test", "https://n.test"],
        ),
        ("go", "go-env", "GOPROXY=off", []),
    ],
)
@pytest.mark.usefixtures("mirrors")
def test_the_users_own_settings(monkeypatch, ecosystem, file, text, expected):
    path = Path.home() / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    (Path.home() / "bin").mkdir()
    (Path.home() / "bin/mvn").touch(0o755)
    monkeypatch.setenv("PATH", str(Path.home() / "bin"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(Path.home() / "config"))
    monkeypatch.setenv("GOENV", str(path))
    assert getattr(settings, f"{ecosystem}_addresses")() == expected


@pytest.mark.usefixtures("mirrors")
def test_gemrc_may_name_several_files(monkeypatch):
    files = [Path.home() / name for name in "mn"]
    for file in files:
        file.write_text(f":sources:\n- https://{file.name}.test/")
    monkeypatch.setenv("GEMRC", os.pathsep.join(map(str, files)))
    assert settings.rubygems_addresses() == ["https://n.test/"]


def test_proxies_are_asked_in_order(flagged, check, mirrors, monkeypatch, tmp_path):
    with type(mirrors.go)(tmp_path) as ours:
        ours.publish("git.test/secret", "v1.0.0")
        monkeypatch.setenv("GOPROXY", f"{ours.url},{mirrors.go.url},direct")
        monkeypatch.delenv("SAYSO_GO_URL")
        assert flagged("`go get git.test/secret`") == []
        assert flagged("`go get github.com/Sea/tides sea.test/x`") == ["package sea.test/x"]
        ours.fail(500)
        assert not check("`go get git.test/secret2`").complete
        assert not mirrors.go.asked_about("secret")


def test_an_answer_copied_from_a_web_page(flagged):
    assert flagged('```toml\n[dependencies]\nabsent\xa0=\xa0"1"\n```') == ["package absent"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Cargo.toml", '[dependencies]\nabsent = "1" # {}'),
        ("Gemfile", "gem 'absent' # {}"),
        ("go.mod", "require sea.test/absent v1.0.0 // {}"),
        ("build.gradle", "api 'dev.sea:absent:1' /* {} */"),
        ("pom.xml", "<plugin><artifactId>absent</artifactId></plugin> <!-- {}-->"),
    ],
)
def test_suppression_in_each_kind_of_comment(check, name, text):
    waivers = ("sayso: ignore", "sayso: ignore[non-existent-package]", "sayso: ignore[other]")
    assert [check({name: text.format(each)}).suppressed for each in waivers] == [1, 1, 0]


@pytest.mark.parametrize(
    "files",
    [
        {"go.mod": "module sea.test/app\n", "a.go": 'package a\nimport "git.corp.test/payroll"\n'},
        {"Cargo.toml": '[package]\nname = "app"\n', "src/main.rs": "use payroll::run;\n"},
    ],
)
def test_a_projects_undeclared_import_is_not_sent(check, mirrors, files):
    assert [each.rule for each in check(files).findings] == ["unresolved-import"]
    assert not mirrors.go.requests and not mirrors.crates.requests
