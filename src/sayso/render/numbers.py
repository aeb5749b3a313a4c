"""Formats numbers and slugs, the same way in every output format."""


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def number(value: float | None, decimals: int = 0) -> str:
    return "–" if value is None else f"{value:,.{decimals}f}"


def words(slug: str) -> str:
    """Turn `non_existent_package` into `Non existent package`."""
    return slug.replace("_", " ").capitalize()
