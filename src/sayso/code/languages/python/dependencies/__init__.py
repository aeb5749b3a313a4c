"""From what a unit declares and imports to real releases, and to facts about the rest."""
