"""`sayso doctor`."""

from collections.abc import Callable

import click

from sayso.cli.status import BLOCKED, PASSED
from sayso.core.errors import UnavailableError


@click.command(short_help="Show what --run needs, and test each sandbox limit.")
def doctor() -> int:
    """Show what is installed for --run, and test each limit of the sandbox on this machine.

    The tests are small programs, aimed only at files and a loopback listener of their own.
    Exits 1 if there is no sandbox, or if a limit does not hold.
    """
    from sayso.core.config import load_settings
    from sayso.sandbox.environments.interpreters import find_node, installed_pythons, on_path
    from sayso.sandbox.environments.python import find_uv
    from sayso.sandbox.runner import Sandbox, backends, open_sandbox

    settings = load_settings({})
    click.secho("Installed", bold=True)
    _show("Python", lambda: ", ".join(each.version for each in installed_pythons()))
    _show("uv", find_uv)
    _show("Node", lambda: find_node().version)
    _show("npm", lambda: next(on_path("npm"), "not on PATH"))
    for backend in backends():
        works = "works" if backend.tested else "starts, but this back end is untested"
        click.echo(f"  {backend.name:12}{Sandbox(backend).obstacle() or works}")
    try:
        sandbox = open_sandbox(settings.sandbox.backend)
    except UnavailableError as error:
        click.echo(f"\n{str(error)[0].upper()}{str(error)[1:]}.")
        return BLOCKED

    from sayso.sandbox.conformance import CHECKS

    click.secho(f"\nLimits under {sandbox.backend.name}", bold=True)
    failures = 0
    for claim, check in CHECKS.items():
        holds = check(sandbox)
        failures += not holds
        verdict = click.style("holds ", fg="green") if holds else click.style("FAILS ", fg="red")
        click.echo(f"  {verdict} {claim}")
    click.echo(f"\n{len(CHECKS) - failures} of {len(CHECKS)} hold.")
    return BLOCKED if failures else PASSED


def _show(name: str, find: Callable[[], object]) -> None:
    try:
        found = find()
    except UnavailableError as error:
        found = error
    click.echo(f"  {name:12}{found}")
