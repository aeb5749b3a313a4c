"""The one Markdown reader."""
