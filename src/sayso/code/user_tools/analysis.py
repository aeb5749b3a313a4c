"""Runs each of the user's tools once over all the cases."""

from collections.abc import Sequence

from sayso.code.result import CodeResult
from sayso.code.user_tools.copies import Copy, copies_of
from sayso.code.user_tools.running import run_tool
from sayso.core.errors import InputError, UnavailableError
from sayso.core.settings import Settings, Tool
from sayso.core.unknowns import unchecked_after
from sayso.input.document import Input
from sayso.input.languages import language_of_tag
from sayso.packages.parallel import attempt_all


class UserTools:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._languages = {name: _languages(name, tool) for name, tool in settings.tools.items()}

    def run(self, inputs: Sequence[Input], results: Sequence[CodeResult]) -> None:
        """Add what the tools report to each case's result."""
        wanted = set[str]().union(*self._languages.values())
        owners: dict[Copy, CodeResult] = {
            copy: result
            for given, result in zip(inputs, results, strict=True)
            for copy in copies_of(given, wanted, self._settings.suppressions)
        }
        given = {
            name: copies
            for name, languages in self._languages.items()
            if (copies := [each for each in owners if each.language in languages])
        }
        tools = self._settings.tools
        outcomes = attempt_all(lambda name: run_tool(name, tools[name], given[name]), given)
        for name, outcome in outcomes.items():
            if isinstance(outcome, UnavailableError):
                entry = unchecked_after(outcome, f"what {name} looks for")
                for copy in given[name]:
                    owners[copy].unchecked.append(entry)
            else:
                for copy, result in outcome:
                    owners[copy].facts.append(result)


def _languages(name: str, tool: Tool) -> set[str]:
    languages = set()
    for tag in tool.languages:
        if not (language := language_of_tag(tag)):
            raise InputError(f"tools.{name}: there is no language `{tag}`")
        languages.add(language)
    return languages
