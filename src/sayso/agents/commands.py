"""Classifies the shell commands that an agent ran by their purpose."""

import re
from typing import Literal

from msgspec import Struct

from sayso.input.lines import lines_of
from sayso.input.shell import reader

Purpose = Literal[
    "test", "build", "lint", "commit", "push", "look", "change", "format", "manage", "run"
]
"""`change` alters files, `format` their layout, `manage` other things. `run` is all the rest."""

# These only start the program that follows them.
_LAUNCHER = re.compile(
    r"(?:npx(?: -y| --yes)?|bunx|uvx|\S*python[\d.]* -m|(?:bundle|pnpm|npm|mise) exec(?: --)?"
    r"|(?:uv|poetry|pipenv|pdm|hatch|conda) run(?: (?:-n|--with) \S+| -\S+)*) "
)
_TASK_RUNNER = re.compile(
    r"(?:make|g?make|just|task|mise|npm|pnpm|yarn|bun|deno|rake|nox|tox|turbo|nx|composer)\b"
)
_PURPOSES: tuple[tuple[Purpose, str], ...] = (
    ("commit", r"git (?:commit|cherry-pick|revert|merge(?!-)|rebase|am)\b|jj commit"),
    ("push", r"git push|gh pr create|jj git push"),
    ("change", r"git (?:checkout|restore|reset|apply|stash|mv|rm|pull|switch|clone)\b"),
    ("change", r"(?:sed|perl) (?:\S+ )*?-\w*i|go (?:mod|generate|get)\b"),
    ("format", r"gofmt .*-w|(?:ruff format|black|isort)(?!.*--check)"),
    ("format", r"prettier .*--write|(?:go|cargo) fmt(?!.*--check)"),
    ("change", r"(?:cp|mv|rm|touch|tee|ln|patch|apply_patch|tar|unzip|dos2unix|vim?|ed|dd)(?: |$)"),
    ("build", r"go test .*-c\b|cargo test .*--no-run|pytest .*--collect-only"),
    ("test", r"(?:py\.?test|unittest|doctest|jest|vitest|mocha|rspec|phpunit|ctest|bats)(?: |$)"),
    ("test", r"(?:go|cargo|dotnet|swift|mix|dart|flutter|bazel|zig|rails|playwright) test\b"),
    ("test", r"gotestsum|cargo nextest|node --test|(?:mvnw?|gradlew?|sbt) .*(?:test|verify|check)"),
    ("test", r"(?:(?:python[\d.]*|node|bash|sh|ruby) )?(?:\S*[/_.-])?(?:run)?tests?[\w-]*\.\w+"),
    ("test", r"python[\d.]* \S*manage\.py test"),
    ("lint", r"(?:ruff|flake8|pylint|mypy|pyright|ty|black|eslint|oxlint|biome|prettier)(?: |$)"),
    ("lint", r"golangci-lint|staticcheck|gofmt|shellcheck|rubocop|pre-commit|go vet"),
    ("lint", r"tsc .*--noEmit|cargo (?:clippy|fmt)"),
    ("build", r"(?:go|cargo|dotnet|swift|docker|bazel|zig|next|vite) (?:build|check|install)\b"),
    ("build", r"(?:g?cc|[gc]\+\+|clang\S*|rustc|javac|gfortran|tsc|coqc|ghc|cmake|ninja)(?: |$)"),
    ("build", r"(?:mvnw?|gradlew?|sbt|xcodebuild|webpack|py_compile|compileall|build|configure)\b"),
    ("look", r"git (?:--no-pager )?(?:status|diff|log|show|blame|grep|ls-|rev-|cat-|reflog)"),
    ("look", r"git (?:merge-base|fsck|branch(?: -\w+)?$|remote -v)"),
    ("look", r"gh \w+ (?:view|list|diff|checks)|\S+ (?:--version|-V|--help)$"),
    ("look", r"pip3? (?:list|show|freeze)|go (?:list|env|doc|version)"),
    ("manage", r"(?:git|gh|pip3?|uv|apt(?:-get)?|brew|conda|apk|yum|dnf|dpkg|venv)(?: |$)"),
    ("manage", r"(?:mkdir|rmdir|chmod|chown|kill|pkill|killall|source|\.)(?: |$)"),
)
_TABLE = [(purpose, re.compile(pattern)) for purpose, pattern in _PURPOSES]
_TASKS: dict[Purpose, re.Pattern[str]] = {
    "test": re.compile(r"\b(?:tests?|spec|e2e|check(?<!:check)(?<!-check)|ci|verify|t)\b|^[tn]ox"),
    "lint": re.compile(r"lint|type-?check|clippy|\bvet\b|\bcheck\b"),
    "build": re.compile(r"\b(?:build|compile|all)\b"),
}
_LOOKING = frozenset(
    """ls cat head tail less more grep egrep rg ag find fd wc echo printf pwd cd which type file
    stat du df tree sort uniq cut tr awk sed nl jq diff cmp od xxd hexdump strings ps pgrep lsof
    netstat ss date sleep true false test [ [[ whoami id uname basename dirname realpath readlink
    md5sum sha256sum for done fi } wait exit read command pushd popd comm column""".split()
)


class ClassifiedCommand(Struct):
    words: tuple[str, ...]
    """From the program on, without quotes or wrappers such as `sudo` and `uv run`."""
    purposes: frozenset[Purpose]
    targets: tuple[str, ...]
    """Files that its output is sent to."""
    joint: str
    """What follows it: `|`, `&&`, `||`, `;`, or nothing."""

    @property
    def key(self) -> tuple[str, ...]:
        """The same for two spellings of one command."""
        return tuple(word.rstrip("/").rpartition("/")[2] for word in self.words)


def commands_in(script: str) -> list[ClassifiedCommand]:
    found = []
    for command in reader.commands(lines_of(script), literal=True):
        if not command.is_captured and (words := _launched(command.words)):
            targets = tuple(path for path in command.targets if not path.startswith("/dev/"))
            found.append(ClassifiedCommand(words, _purposes(words), targets, command.operator))
    return found


def _launched(words: list[reader.Word]) -> tuple[str, ...]:
    """The words from the program that does the work on."""
    while found := _LAUNCHER.match("".join(w.text.replace(" ", "_") + " " for w in words[:10])):
        words = reader.unwrapped(words[found[0].count(" ") :]).words
    texts = tuple(word.text for word in words)
    return ("git", *texts[3:]) if texts[:2] == ("git", "-C") else texts


def _purposes(words: tuple[str, ...]) -> frozenset[Purpose]:
    program = words[0].rpartition("/")[2]
    line = " ".join([program, *words[1:12]])[:300]
    if _TASK_RUNNER.match(line):
        return _of_task(program, [word for word in words[1:] if not word.startswith("-")])
    for purpose, pattern in _TABLE:
        if pattern.match(line):
            return frozenset({purpose})
    return frozenset({"look" if program in _LOOKING else "run"})


def _of_task(runner: str, names: list[str]) -> frozenset[Purpose]:
    """A project's own task is known only by its name."""
    line = " ".join([runner, *names])
    if re.search(r"\b(?:install|add|clean|init|ls|list|view)\b|^npm (?:i|ci)$", line):
        return frozenset({"manage"})
    if found := frozenset(purpose for purpose, task in _TASKS.items() if task.search(line)):
        return found
    if re.search(r"\b(?:fmt|format)\b", line):
        return frozenset({"format"})
    return frozenset({"build" if runner == "make" and "run" not in names else "run"})
