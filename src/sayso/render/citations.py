"""The text of a report's citations section."""

from sayso.core.citations import CitationsSection, MixCount


def citation_lines(section: CitationsSection) -> list[str]:
    lines = [f"Cited {section.summary}" if section.grade is None else f"Checked {section.summary}"]
    if any(share.least or share.most is not None for share in section.mix):
        shown = [share for share in section.mix if not share.is_met]
        lines += [f"Mix: {'; '.join(map(_share, shown))}."] if shown else []
    return lines


def _share(share: MixCount) -> str:
    return f"{share.what} {share.count} (too {'few' if share.count < share.least else 'many'})"
