"""From what a unit declares and imports to real releases, and to facts about the rest."""

from sayso.code.languages.python.dependencies.resolver import Resolution, Resolver

__all__ = ["Resolution", "Resolver"]
