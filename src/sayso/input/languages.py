"""Which language a file name or a code block's tag stands for."""

from posixpath import splitext

# Each language with its file suffixes, which also serve as tags, and then its other tags.
_LANGUAGES = {
    "Python": ("py pyi pyw", "python python3 py3 pycon ipython ipython3 pyspark doctest"),
    "shell": (
        "sh bash zsh ps1 bat cmd",
        "shell console terminal shell-session shellsession sh-session shellscript fish "
        "powershell pwsh batch dos doscon commandline cli dockerfile docker",
    ),
    "Markdown": ("md markdown mdx", ""),
    "JavaScript": ("js mjs cjs jsx vue svelte", "javascript node nodejs"),
    "TypeScript": ("ts mts cts tsx", "typescript"),
    "C": ("c h", ""),
    "C++": ("cpp cc cxx hpp cu", "c++ cuda"),
    "C#": ("cs", "csharp c#"),
    "Cython": ("pyx pxd", "cython"),
    "Dart": ("dart", ""),
    "Elixir": ("ex exs", "elixir"),
    "Fortran": ("f90", "fortran"),
    "Go": ("go", "golang"),
    "Groovy": ("groovy", ""),
    "Haskell": ("hs", "haskell"),
    "Java": ("java", ""),
    "Julia": ("jl", "julia"),
    "Kotlin": ("kt kts", "kotlin"),
    "Lua": ("lua", ""),
    "MATLAB": ("", "matlab octave"),
    "Objective-C": ("", "objc objective-c"),
    "Perl": ("pl", "perl"),
    "PHP": ("php", ""),
    "R": ("r", ""),
    "Ruby": ("rb", "ruby"),
    "Rust": ("rs", "rust"),
    "Scala": ("scala", ""),
    "Solidity": ("sol", "solidity"),
    "SQL": ("sql", "mysql postgresql sqlite plsql tsql"),
    "Swift": ("swift", ""),
    "Terraform": ("tf", "terraform hcl"),
    "Visual Basic": ("vb", "vba vbnet"),
    "Zig": ("zig", ""),
}
JAVASCRIPT = ("JavaScript", "TypeScript")

_BY_SUFFIX = {suffix: name for name, row in _LANGUAGES.items() for suffix in row[0].split()}
_BY_TAG = {tag: name for name, row in _LANGUAGES.items() for tag in " ".join(row).split()}

# Formats that can be as wrong as code, but that are never taken for a program.
_FORMATS = {
    "Astro": "astro",
    "CSS": "css scss sass less",
    "GraphQL": "graphql gql",
    "HTML": "html htm",
    "Prisma": "prisma",
    "Protocol Buffers": "proto protobuf",
    "Quarto": "qmd",
    "R Markdown": "rmd",
    "reStructuredText": "rst",
    "YAML": "yaml yml",
}
_FORMAT_BY_TAG = {tag: name for name, tags in _FORMATS.items() for tag in tags.split()}


def language_of_file(path: str) -> str | None:
    return _BY_SUFFIX.get(splitext(path)[1][1:].lower())


def language_of_tag(tag: str) -> str | None:
    """None for data, for output and for tags that we do not know."""
    tag = tag.strip().lower()
    return _BY_TAG.get(tag) or _BY_TAG.get(tag.rstrip("0123456789. "))


def format_of_file(path: str) -> str | None:
    return format_of_tag(splitext(path)[1][1:])


def format_of_tag(tag: str) -> str | None:
    """The markup, style or configuration format that a tag or a suffix stands for."""
    return _FORMAT_BY_TAG.get(tag.lower())


def suffix_of(tag: str) -> str:
    """The file suffix for code under a tag."""
    own = _LANGUAGES.get(language_of_tag(tag) or "", ("",))[0].split() or ["txt"]
    return "." + (tag.lower() if tag.lower() in own else own[0])
