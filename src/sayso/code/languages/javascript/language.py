"""The inspector for JavaScript, TypeScript and npm. It loads the rest once a case calls for it."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sayso.code.documentation import Documentation, Subject
from sayso.code.language import LanguageResult
from sayso.code.languages.javascript import kinds
from sayso.core.cache import Cache
from sayso.core.case import Case
from sayso.core.errors import InputError
from sayso.core.http import Http
from sayso.core.settings import Settings
from sayso.input.languages import language_of_tag

if TYPE_CHECKING:
    from sayso.code.languages.javascript.analyst import Analyst


class JavaScriptInspector:
    def __init__(self, settings: Settings, cache: Cache, http: Http) -> None:
        self._parts = settings, cache, http
        self._analyst: Analyst | None = None
        self._starting = threading.Lock()

    def inspect(self, cases: Sequence[Case]) -> list[LanguageResult | InputError]:
        return [self._inspect(case) if _concerns(case) else LanguageResult() for case in cases]

    def close(self) -> None:
        if self._analyst:
            self._analyst.close()

    def document(self, subject: Subject, project: Case, with_members: bool) -> Documentation:
        from sayso.code.languages.javascript.documentation import Documenter

        return Documenter(self._started(), subject, project, with_members).document()

    def _started(self) -> "Analyst":
        from sayso.code.languages.javascript.analyst import Analyst

        with self._starting:
            self._analyst = self._analyst or Analyst(*self._parts)
            return self._analyst

    def _inspect(self, case: Case) -> LanguageResult | InputError:
        try:
            return self._started().check(case)
        except InputError as error:
            return error


def _concerns(case: Case) -> bool:
    language = language_of_tag(case.language or "")
    if language in kinds.LANGUAGES or any(kinds.concerns(*file) for file in case.files.items()):
        return True
    text = case.response or ""
    return (language != "Python" or "```" in text) and bool(kinds.SIGN.search(text))
