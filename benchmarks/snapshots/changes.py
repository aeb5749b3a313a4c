"""Compares digests, and prints how they differ."""

from collections import Counter, defaultdict

FIRST_FEW = 5


class Changes:
    def __init__(self):
        self.findings = {"gained": [], "lost": [], "changed": []}
        self.verdicts = {"decision": [], "coverage": [], "unchecked": []}
        """Each case whose field differs, with the old value and the new."""
        self.cases = []
        """Those that only one side has."""

    def compare(self, part, stored, current):
        for name in sorted(stored.keys() | current.keys()):
            case, old, new = f"{part} {name}", stored.get(name, {}), current.get(name, {})
            self._compare_findings(case, old.get("findings", []), new.get("findings", []))
            if ("decision" in old) != ("decision" in new):
                self.cases.append(f"{case}: {'gone' if old else 'not stored'}")
                continue
            for field, differing in self.verdicts.items():
                if old.get(field) != new.get(field):
                    differing.append((case, old[field], new[field]))

    def differ(self, findings_only):
        in_verdicts = any(self.verdicts.values()) and not findings_only
        return bool(self.cases) or any(self.findings.values()) or in_verdicts

    def print(self, show):
        """Print every changed finding, and a summary of the rest unless `show` is set."""
        print("\nFindings:", ", ".join(f"{len(own)} {how}" for how, own in self.findings.items()))
        for how, own in self.findings.items():
            for line in own:
                print(f"  {how} in {line}")
        for line in self.cases:
            print(f"  {line}")
        for field, differing in self.verdicts.items():
            print(f"{field.capitalize()}: differs in {len(differing)} cases")
            if differing:
                print(f"  in all: {_net(differing)}")
            for case, old, new in differing if show else differing[:FIRST_FEW]:
                print(f"  {case}: {_words(old)} -> {_words(new)}")
            if not show and len(differing) > FIRST_FEW:
                print("  --show lists the rest")

    def _compare_findings(self, case, old, new):
        """Sort findings into gained, lost and changed, which keeps its rule and its line."""
        gone = defaultdict(list)
        for finding in (Counter(old) - Counter(new)).elements():
            gone[_line_and_rule(finding)].append(finding)
        for finding in (Counter(new) - Counter(old)).elements():
            if earlier := gone[_line_and_rule(finding)]:
                self.findings["changed"].append(f"{case}:\n    - {earlier.pop(0)}\n    + {finding}")
            else:
                self.findings["gained"].append(f"{case}: {finding}")
        self.findings["lost"] += [f"{case}: {each}" for own in gone.values() for each in own]


def _line_and_rule(finding):
    place, rule, _ = finding.partition(" #")[0].rsplit(" ", 2)
    return place.rpartition(":")[0], rule


def _net(differing):
    net = Counter()
    for _, old, new in differing:
        net.update([new] if isinstance(new, str) else new)
        net.subtract([old] if isinstance(old, str) else old)
    return ", ".join(f"{count:+} {name}" for name, count in net.most_common() if count) or "even"


def _words(value):
    if isinstance(value, str):
        return value
    return ", ".join(f"{count} {name}" for name, count in value.items()) or "none"
