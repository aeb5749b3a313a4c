"""All the quality checks of one piece of JavaScript or TypeScript."""

from collections.abc import Iterator

from sayso.code.analyses.secrets import secrets_in
from sayso.code.facts import Fact
from sayso.code.languages.javascript.analyses import error_handling, patterns, portability, stubs
from sayso.code.languages.javascript.analyses.assertions import idle_tests
from sayso.code.languages.javascript.analyses.script import Script
from sayso.code.languages.javascript.analyses.taint.sinks import injections
from sayso.code.languages.javascript.parse.sources import Source


def review(source: Source, prompt: str) -> Iterator[Fact]:
    if (source.file or "").endswith((".d.ts", ".d.mts", ".d.cts")):
        return
    script = Script(source, prompt)
    yield from injections(script)
    yield from stubs.elisions(script)
    yield from idle_tests(script)
    if script.is_test:
        return  # Tests do unsafe and odd things on purpose.
    yield from stubs.stubs(script)
    yield from secrets_in(script, script.text)
    yield from patterns.disabled_tls(script)
    yield from patterns.remarks(script)
    yield from error_handling.unhandled(script)
    yield from error_handling.swallowed(script)
    yield from portability.platform_calls(script)
    yield from portability.private_members(script)
