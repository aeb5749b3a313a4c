"""The inspector for these ecosystems. It loads their readers once a case calls for them."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sayso.code.dependencies.kinds import BLOCK, COMMAND, format_of
from sayso.code.language import LanguageResult
from sayso.core.cache import Cache
from sayso.core.case import Case
from sayso.core.errors import InputError
from sayso.core.http import Http
from sayso.core.settings import Settings
from sayso.input.file_kinds import kind_of
from sayso.input.languages import language_of_tag

if TYPE_CHECKING:
    from sayso.code.dependencies.check import Survey


class EcosystemInspector:
    def __init__(self, settings: Settings, cache: Cache, http: Http) -> None:
        self._parts = settings, cache, http
        self._survey: Survey | None = None
        self._starting = threading.Lock()

    def inspect(self, cases: Sequence[Case]) -> list[LanguageResult | InputError]:
        return [self._inspect(case) if _concerns(case) else LanguageResult() for case in cases]

    def close(self) -> None:
        """It holds nothing open."""

    def _inspect(self, case: Case) -> LanguageResult | InputError:
        from sayso.code.dependencies.check import Survey

        with self._starting:
            survey = self._survey = self._survey or Survey(*self._parts)
        try:
            return survey.inspect(case)
        except InputError as error:
            return error


def _concerns(case: Case) -> bool:
    language = language_of_tag(case.language or "")
    if language in ("Go", "Rust") or any(map(format_of, case.files)):
        return True
    texts = [
        text for path, text in case.files.items() if kind_of(path, text) in ("answer", "shell")
    ]
    if case.response and language != "Python":
        texts.append(case.response)
    return any(COMMAND.search(text) or BLOCK.search(text) for text in texts)
