import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("gem 'tides', '~> 1.1', require: false\ngem \"absent\"", ["package absent"]),
        ("gem 'tides', '>= 1.0', '< 1.2'", ["version tides"]),
        ("gem('tides',\n  ['~> 3.0'])", ["version tides"]),
        ("gem 'tides', '2.0.0.rc1'", []),
        ("gem 'tides', \"~> #{VERSION}\"", []),
        ("group :test do\n  gem 'absent' # why\nend", ["package absent"]),
        ("gem 'tides'\n# gem 'secret'\n=begin\ngem 'secret'\n=end", []),
        ("gem 'secret', git: 'https://git.test/s'", []),
        ("gem 'secret', '1.0',\n    :path => '../s'", []),
        ("gem 'secret', github: 'us/secret'", []),
        ("git_source(:ours) { |r| r }\ngem 'secret', ours: 's'", []),
        ("gem 'secret', source: 'https://gems.test'", []),
        ("source 'https://gems.test'\ngem 'secret'", []),
        (
            "source 'https://gems.test' do\n  if x\n    gem 'secret'\n  end\n  gem 'secret2'\nend\n"
            "gem 'absent'",
            ["package absent"],
        ),
        ("path 'parts' do\n  gem 'secret'\nend", []),
    ],
)
def test_a_gemfile_as_a_file_and_in_an_answer(flagged, text, expected):
    assert flagged({"Gemfile": f'source "https://rubygems.org"\n{text}'}) == expected
    assert flagged(f"```ruby\n{text}\n```") == expected


def test_a_gemspec_takes_its_sources_from_the_gemfile(flagged):
    spec = """Gem::Specification.new do |s|
      s.name = "harbour"
      s.add_dependency "secret"
      s.add_development_dependency(%q<absent>.freeze, [">= 0"])
    end"""
    gemfile = "gemspec\ngem 'secret', path: 's'"
    assert flagged({"harbour.gemspec": spec}, context={"Gemfile": gemfile}) == ["package absent"]


def test_a_computed_name_is_unchecked(check):
    (note,) = check({"Gemfile": "%w[a b].each { |name| gem name }"}).unchecked
    assert note.reason == "its name is computed"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sudo gem install tides absent --no-document", ["package absent"]),
        ("gem install tides -v '~> 5.0'", ["version tides"]),
        ("gem install tides:1.2.0 -- --with-secret secret", []),
        ("bundle add absent --group test", ["package absent"]),
        ("gem install secret --source https://gems.test", []),
        ("gem install secret-1.0.gem", []),
        ("gem sources --add https://gems.test\ngem install secret", []),
    ],
)
def test_commands(flagged, command, expected):
    assert flagged(f"```sh\n{command}\n```") == expected
