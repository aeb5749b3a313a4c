"""How often sayso's reading of a version requirement agrees with the ecosystem's own code.

    python benchmarks/version_ranges.py

Needs `ruby`, `cargo`, and `java` with Maven's libraries. None of them uses the network here.
"""

import itertools
import os
import random
import subprocess
import tempfile
from pathlib import Path

from sayso.core.cache import Cache
from sayso.core.http import Http
from sayso.packages.crates import Crates
from sayso.packages.maven import Maven
from sayso.packages.rubygems import RubyGems

RUBY = """STDIN.each_line(chomp: true) do |line|
  version, wanted = line.split("\\t")
  puts Gem::Requirement.new(wanted.split(",")).satisfied_by?(Gem::Version.new(version))
end"""
JAVA = """import org.apache.maven.artifact.versioning.*;
class Ranges {
  public static void main(String[] none) throws Exception {
    for (var lines = new java.util.Scanner(System.in); lines.hasNextLine(); ) {
      var pair = lines.nextLine().split("\\t");
      var range = VersionRange.createFromVersionSpec(pair[1]);
      System.out.println(range.containsVersion(new DefaultArtifactVersion(pair[0])));
    }
  }
}"""
Pairs = list[tuple[str, str]]


def answers(command: list[str], pairs: Pairs) -> list[bool]:
    given = "".join(f"{version}\t{wanted}\n" for version, wanted in pairs)
    done = subprocess.run(command, input=given, capture_output=True, text=True, check=True)
    return [word == "true" for word in done.stdout.split()]


def by_ruby(pairs: Pairs, _: Path) -> list[bool]:
    return answers(["ruby", "-e", RUBY], pairs)


def by_maven(pairs: Pairs, folder: Path) -> list[bool]:
    (folder / "Ranges.java").write_text(JAVA)
    libraries = Path(os.environ.get("MAVEN_HOME", "/usr/share/maven"), "lib", "*")
    return answers(["java", "-cp", str(libraries), str(folder / "Ranges.java")], pairs)


def by_cargo(pairs: Pairs, folder: Path) -> list[bool]:
    """Ask Cargo, which checks a path dependency against its requirement without a registry."""
    package = '[package]\nname = "{}"\nversion = "{}"\nedition = "2021"\n[lib]\npath = "x.rs"\n'
    (folder / "b").mkdir()

    def accepts(version: str, wanted: str) -> bool:
        (folder / "b/Cargo.toml").write_text(package.format("b", version))
        needs = f'[dependencies]\nb = {{ path = "b", version = "{wanted}" }}'
        (folder / "Cargo.toml").write_text(package.format("a", "1.0.0") + needs)
        command = ["cargo", "generate-lockfile", "--offline"]
        return subprocess.run(command, cwd=folder, capture_output=True).returncode == 0

    return list(itertools.starmap(accepts, pairs))


def spelled(template: str, *choices: str) -> list[str]:
    """Fill the template with every combination of the bar-separated choices."""
    return [template.format(*each) for each in itertools.product(*(c.split("|") for c in choices))]


def main() -> None:
    numbers = "0.0.1|0.1.0|0.1.2|1.0.0|1.2.0|1.2.3|1.10.0|2.0.0"
    partial = "0|1|0.0|0.1|1.2|2.0"
    gems = spelled("{}{}", f"{numbers}|{partial}", "|.rc1|.beta.2|.1")
    jars = spelled("{}{}", f"{numbers}|{partial}", "|-RC1|-beta-2|.Final|-M3|-jre|-SNAPSHOT")
    crates = spelled("{}{}", numbers, "||-rc.1|+build")
    bounds = "|".join(["0.1", "1", "1.2.0", "1.2-RC1", "1.2.3.Final"])
    trials = [
        (RubyGems, by_ruby, gems, spelled("{} {}", "~>|>=|>|<|<=|=|!=", "|".join(gems)), 20_000),
        (Maven, by_maven, jars, spelled("{}{},{}{}", "[|(", bounds, "|1.10|2.0.0", "]|)"), 5_000),
        (
            Crates,
            by_cargo,
            crates,
            spelled("{}{}", "|^|~|=|>|>=|<|<=", f"{numbers}|{partial}|1.2.0-rc.0|1.*"),
            600,
        ),
    ]
    for kind, oracle, versions, requirements, size in trials:
        pairs = random.Random(0).sample(list(itertools.product(versions, requirements)), size)
        with tempfile.TemporaryDirectory() as folder:
            registry = kind("http://127.0.0.1/", Http(1, offline=True), Cache(folder))
            truth = oracle(pairs, Path(folder))
        wrong = [p for p, t in zip(pairs, truth, strict=True) if registry.satisfies(*p) is not t]
        print(f"{kind.__name__}: {size - len(wrong):,} of {size:,} agree ({sum(truth):,} fit)")
        for version, wanted in wrong[:8]:
            print(f"  differs on {version} against {wanted}")


if __name__ == "__main__":
    main()
