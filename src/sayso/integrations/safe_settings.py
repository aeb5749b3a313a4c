"""The settings that are forced when a model, and not a person, starts a check."""

from msgspec.structs import replace

from sayso.core.settings import Settings


def safe_settings(settings: Settings) -> Settings:
    """Turn off running, suppression comments and external tools, which may load project plugins."""
    return replace(settings, run=False, tools={}, suppressions=False)
