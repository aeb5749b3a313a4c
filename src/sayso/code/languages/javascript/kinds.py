"""Which files and texts concern JavaScript. Every check asks, so this loads nothing heavy."""

import re
from posixpath import basename

from sayso.input.file_kinds import kind_of
from sayso.input.languages import language_of_file

LANGUAGES = ("JavaScript", "TypeScript")
MANIFEST = "package.json"
LOCKS = ("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock")
NODE_VERSION_FILES = (".nvmrc", ".node-version")
REGISTRY_FILES = (".npmrc", ".yarnrc.yml", ".yarnrc", "bunfig.toml")
WORKSPACE_FILE = "pnpm-workspace.yaml"
TSCONFIG = re.compile(r"[tj]sconfig[\w.-]*\.json")
TOOL_CONFIG = re.compile(
    r"[\w.-]+\.(?:config|conf)(?:\.[\w-]+)*\.(?:[cm]?[jt]s|json)|webpack[\w.-]*\.[cm]?[jt]s"
    r"|config-overrides\.js|\.babelrc(?:\.\w+)?|deno\.jsonc?|import[-_]?map\.json"
)
SIGN = re.compile(
    r"""\b(?:npm|npx|pnpm|pnpx|yarn|bunx?) """
    r"""|(?<![`~])(?:`{3,}+|~{3,}+)[ {.]*+\S{0,200}?(?i:js|ts|script|node|vue|svelte)"""
    r"""|ependencies"|require\(|from ['"]|console\.log\(|module\.exports|export |= (?:await|new) """
)
"""Text in which this finds nothing holds no JavaScript, manifest or npm command."""

_ONLY_JAVASCRIPT = re.compile(
    r"""(?m)^[ \t]*+(?:import\s[^\n;]{0,300}?\bfrom\ ['"]|\}\ from\ ['"]|module\.exports\b
    |export\ (?:default|const|function|async\ function)\ |console\.log\(
    |(?:const|let|var)\ [^\n=]{1,200}=\ ?(?:require\(['"]|await\ |new\ [A-Z]\w*+\(.*\);?$))""",
    re.VERBOSE,
)
_OPENS_AS_CODE = re.compile(
    r"""\s*+(?:(?:import|export|const|let|var|function|async|class)\b|console\.|/[/*]|['"]use )"""
)
_OTHER_LANGUAGE = re.compile(
    r"(?m)^[^\S\n]*+(?:<[!a-z]|def \w+\(|using \w|fn \w|func \w|(?:public|private) (?:static|void) "
    r"|\$ |at .*:\d+:\d+\)?$)"
)


def is_checked(path: str) -> bool:
    return basename(path) == MANIFEST or language_of_file(path) in LANGUAGES


def concerns(path: str, text: str) -> bool:
    if is_checked(path) or is_node_script(path, text):
        return True
    return kind_of(path, text) in ("answer", "shell") and bool(SIGN.search(text))


def is_node_script(path: str, text: str) -> bool:
    return "." not in basename(path) and bool(re.match(r"#![^\n]{0,200}\bnode\b", text))


def is_setting(path: str) -> bool:
    """A file that informs the check."""
    name = basename(path)
    named = (*LOCKS, *NODE_VERSION_FILES, *REGISTRY_FILES, WORKSPACE_FILE, MANIFEST)
    return name in named or bool(TSCONFIG.fullmatch(name) or TOOL_CONFIG.fullmatch(name))


def looks_like_javascript(text: str) -> bool:
    """For code that names no language."""
    return bool(_ONLY_JAVASCRIPT.search(text)) and not _OTHER_LANGUAGE.search(text)


def is_bare_javascript(text: str) -> bool:
    """Whether a whole answer is source, with no prose around it."""
    return bool(_OPENS_AS_CODE.match(text)) and looks_like_javascript(text) and "\n```" not in text
