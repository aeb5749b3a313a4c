"""Says which lines of a case's answers are read, and lists the parts that no check reaches."""

from collections.abc import Iterable, Sequence
from posixpath import basename

from sayso.code.language import LanguageResult
from sayso.code.languages.javascript import kinds
from sayso.code.languages.javascript.dependencies.declarations import Declarations, fixtures_of
from sayso.code.languages.javascript.parse.modules import ON_PURPOSE
from sayso.code.languages.javascript.parse.sources import Source
from sayso.code.languages.javascript.parse.templates import components_of, template_of
from sayso.code.unknowns import DOES_NOT_PARSE, OTHER_LANGUAGE, SKIPPED_FILE
from sayso.core.case import Case
from sayso.input.lines import extent_of, lines_of

_TEMPLATE = OTHER_LANGUAGE.because("sayso checks only a component's JavaScript and TypeScript")


def list_parts(
    case: Case, sources: Sequence[Source], documents: Iterable[Declarations], into: LanguageResult
) -> None:
    for source in sources:
        if source.kind != "file" or not source.file:
            into.read.update((source.file, line.number) for line in source.lines)
    for file, lines in components_of(case):
        scripts = {line.number for line in lines if (file, line.number) in into.read}
        if template := template_of(lines, scripts):
            into.unchecked.append(_TEMPLATE.entry("templates", extent_of(template, file)))
        into.read.update((file, line.number) for line in lines)
    for document in documents:
        if not document.is_manifest:
            into.read.update((document.file, line.number) for line in document.read)
        elif document.bad_syntax:
            place = extent_of(document.read, document.file)
            into.unchecked.append(DOES_NOT_PARSE.entry(document.file or kinds.MANIFEST, place))
    for path in sorted(fixtures_of(case)):
        if basename(path) == kinds.MANIFEST:
            place = extent_of(lines_of(case.files[path]), path)
            into.unchecked.append(
                SKIPPED_FILE.entry("fixtures' manifests", place, reason=ON_PURPOSE)
            )
