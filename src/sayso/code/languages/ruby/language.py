"""Ruby as a `Language`."""

from sayso.code.dependencies.collect import Collector
from sayso.code.dependencies.language import PackagesOnly
from sayso.code.dependencies.model import Collected, DependencyList, Ecosystem, FileFormat


class Ruby(PackagesOnly):
    collector = Collector(
        [
            FileFormat(
                "Gemfile",
                ("/Gemfile", "/gems.rb", ".gemspec", ".gemfile"),
                ("ruby", "rb", "gemfile"),
                r"^[ \t]*+(?:(?:gem|source)[ (]|\w+\.add_\w*dependency[ (])[\"']",
            )
        ],
        command=r"\b(?:gem (?:install|sources)|bundler? add)",
        block_sign=r"\bgem[ (][\"']|add_\w*dependency",
        in_prose="gem install|bundle add",
    )
    context_files = ("Gemfile", "gems.rb")

    def read(self, material: Collected) -> DependencyList:
        from sayso.code.languages.ruby.gems import read_gems

        return read_gems(material)

    def ecosystem(self) -> Ecosystem:
        from sayso.packages import mirrors
        from sayso.packages.rubygems import RubyGems

        return Ecosystem("gems", "rubygems_url", mirrors.rubygems_addresses, RubyGems, " ")
