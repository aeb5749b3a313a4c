"""sayso's checks as MCP tools. Each docstring is what a model reads to choose one."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from msgspec.structs import replace

from sayso.code.project.gather import project_at
from sayso.core.case import Case
from sayso.core.errors import SaysoError, UnavailableError
from sayso.core.settings import Settings
from sayso.core.version import __version__
from sayso.engine import Checker
from sayso.integrations import agent_text
from sayso.integrations.package_case import Registry, package_case
from sayso.integrations.safe_settings import safe_settings
from sayso.render.coverage import coverage_line
from sayso.render.documentation import render_documentation
from sayso.render.text import plain
from sayso.repair.documentation import documentation_in

_INSTRUCTIONS = (
    "sayso checks what you write against real packages, given sources and the literature. "
    "Use it before you rely on a package, an API or a reference that you know only from memory. "
    "What a result lists as not checked is neither confirmed nor refuted: "
    "it is no pass, and no fault to repair."
)


class McpTools:
    """The MCP tools. Versions come from the project in `folder`, and no argument names a file."""

    def __init__(self, checker: Checker, folder: Path) -> None:
        self._checker, self._folder = checker, folder

    def check(
        self,
        text: str,
        language: str | None = None,
        sources: list[str] | None = None,
        prompt: str | None = None,
    ) -> str:
        """Find invented or removed packages, APIs and parameters in code or a Markdown answer,
        and sentences that its sources do not support. Nothing is run.

        text: the code or the answer itself, not a path or a URL.
        language: for bare code, such as python or typescript.
        sources: the full texts that the answer should be based on.
        prompt: the question or task that it answers.
        """
        project = project_at(self._folder, text)
        report = self._checker.check(
            replace(project, response=text, language=language, sources=sources, prompt=prompt)
        )
        return agent_text.report_text(report, agent_text.headline(report, report))

    def check_package(
        self, name: str, registry: Registry = "pypi", version: str | None = None
    ) -> str:
        """Ask a registry whether a package exists, before installing or recommending it.

        name: as the registry spells it; group:artifact for maven, the module's path for go.
        version: one exact version, to confirm that release too.
        """
        name, version = name.strip(), (version or "").strip()
        case = package_case(name, version, registry)
        if registry in ("pypi", "npm"):
            # Include the project, so that its private or local packages are not reported missing.
            project = project_at(self._folder)
            own = {f"project/{path}": text for path, text in case.files.items()}
            case = replace(project, files=own)
        report = self._checker.check(case)
        heading = agent_text.headline(report, None if report.unchecked else report)
        if report.ok and report.coverage and report.coverage.confirmed and not report.unchecked:
            heading = f"{' '.join(filter(None, (name, version)))} exists on {registry}."
        found = agent_text.findings_text(report.findings, placed=False)
        unchecked = agent_text.unchecked_text(report.unchecked, placed=False)
        return "\n\n".join(filter(None, (heading, found, unchecked, coverage_line(report))))

    def look_up_api(self, name: str) -> str:
        """The real signature and description of an API, in the release that this project uses.
        For one that does not exist: when it was removed, and what to use instead.

        name: such as pandas.DataFrame.merge, numpy.isin@1.26, npm:zod#ZodString.email or
        node:fs#readFile.
        """
        page = documentation_in(self._checker, name, self._folder)
        text = click.unstyle(render_documentation(page))
        if page.status == "unknown":
            return f"Not checked: it is not known whether it exists.\n\n{text}"
        return text

    def check_references(self, text: str, sources: list[str] | None = None) -> str:
        """Find fabricated, mismatched and retracted references.

        text: an answer that cites works, or a reference list under the heading "References",
        or BibTeX or RIS; the text itself, not a path or a URL to fetch.
        sources: the evidence that the answer should cite from, such as a PubMed export.
        """
        report = self._checker.check(Case(response=text, sources=sources))
        is_faultless = report.ok or report.decision == "unverified"
        if is_faultless and not (report.citations and report.citations.references):
            return "Not checked, which is not a pass: no reference was recognised in the text."
        return agent_text.report_text(report, agent_text.headline(report, report.citations))


def serve(settings: Settings) -> None:
    """Serve until the client closes standard input."""
    server: MCPServer[Any] = MCPServer(
        "sayso", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING"
    )
    hints = ToolAnnotations(read_only_hint=True, open_world_hint=True)
    with Checker(safe_settings(settings)) as checker:
        tools = McpTools(checker, Path.cwd())
        for tool in (tools.check, tools.check_package, tools.look_up_api, tools.check_references):
            server.add_tool(
                _with_tool_errors(tool),
                description=inspect.getdoc(tool),
                annotations=hints,
                structured_output=False,
            )
        server.run()


def _with_tool_errors(tool: Callable[..., str]) -> Callable[..., str]:
    """Convert our errors to ToolError, since the SDK hides the message of any other."""

    @wraps(tool)
    def call(**arguments: Any) -> str:
        try:
            return tool(**arguments)
        except SaysoError as error:
            lead = "not checked: " if isinstance(error, UnavailableError) else ""
            raise ToolError(plain(f"{lead}{error}")) from error

    return call
