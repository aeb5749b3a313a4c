"""What holds whenever a model, and not a person, sets a check going."""

from msgspec.structs import replace

from sayso.core.settings import Settings


def restrained(settings: Settings) -> Settings:
    """Nothing runs, and no comment waives a finding.

    The user's own checkers are left out too, since many load a project's plugins.
    """
    return replace(settings, run=False, tools={}, suppressions=False)
