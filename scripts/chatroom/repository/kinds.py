"""What a file's name says about it."""

import posixpath
import re
from functools import lru_cache

# Left out even where someone has committed them.
TOOL_FOLDERS = frozenset(
    {".git", ".hg", ".svn", ".jj", "node_modules", "bower_components", "__pycache__", ".venv", ".tox", ".nox"}
    | {".terraform", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".ipynb_checkpoints", ".next", ".nuxt"}
    | {".svelte-kit", ".gradle", ".pnpm-store", "site-packages"}
)

_GENERATED = re.compile(
    r"""
      [.-]lock\.(?:json|ya?ml|hcl)$ | \.(?:lock|lockb|lockfile)$
    | /(?:npm-shrinkwrap\.json|go\.sum|go\.work\.sum|Package\.resolved|pylock\.toml|\.pnp\.cjs|\.pnp\.loader\.mjs)$
    | [.-]min\.(?:[cm]?js|css)$ | \.(?:bundle|chunk)\.(?:[cm]?js|css)$
    | \.(?:[cm]?[jt]s|css)\.map$ | \.tsbuildinfo$
    | /\.yarn/(?:releases|plugins|cache|sdks)/
    """,
    re.VERBOSE,
)
_BINARY = re.compile(
    r"\.(?:png|jpe?g|gif|webp|avif|heic|bmp|ico|icns|tiff?|psd|mp[34]|m4a|wav|ogg|flac|mov|avi|mkv|webm|woff2?|[ot]tf"
    r"|eot|zip|t?gz|bz2|xz|zst|7z|rar|tar|jar|war|whl|dmg|iso|exe|dll|so|dylib|[ao]|class|py[cd]|wasm|sqlite3?"
    r"|pptx?|odt|doc|parquet|np[yz]|pkl|onnx|gguf|safetensors|ds_store)$",
    re.IGNORECASE,
)
_DOCUMENTS = (".pdf", ".epub", ".docx", ".xlsx", ".xlsm", ".xls", ".ods")

_MANIFESTS = ("package.json", "pyproject.toml", "go.mod", "Cargo.toml", "pom.xml", "build.gradle", "Gemfile")

_SOURCE_SUFFIXES = frozenset(
    {".py", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".go", ".rs", ".java", ".c", ".h", ".cc"}
    | {".cpp", ".hpp", ".cs", ".rb", ".php", ".kt", ".swift", ".scala", ".m", ".mm", ".cu", ".sh", ".sql", ".vue"}
    | {".svelte", ".ex", ".exs", ".erl", ".hs", ".ml", ".clj", ".lua", ".dart", ".zig", ".proto", ".tf", ".r", ".jl"}
)
_PROSE_SUFFIXES = frozenset({".md", ".mdx", ".rst", ".txt", ".adoc", *_DOCUMENTS})
_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests__|specs?|e2e|testdata|(?:__)?(?:fixtures|mocks|snapshots)(?:__)?)/"
    r"|(?:^|/)(?:test|mock)_[^/]*$|[._-](?:tests?|spec|mock|stories)\.\w+$|[a-z]Tests?\.\w+$"
)
_PERIPHERAL = re.compile(
    r"(?:^|/)(?:vendor|vendored|third_party|3rdparty|examples?|samples?|generated|dist|locales?|i18n)/"
    r"|\.pb\.\w+$|_pb2(?:_grpc)?\.pyi?$|[._](?:gen|generated)\.\w+$|(?:^|/)(?:CHANGELOG|LICENSE)[^/]*$"
)


def is_generated(path: str) -> bool:
    """Lock files, minified bundles and source maps."""
    return bool(_GENERATED.search("/" + path))


def is_binary(path: str) -> bool:
    return bool(_BINARY.search(path))


def is_document(path: str) -> bool:
    """A file whose text has to be extracted, which is slow."""
    return path.lower().endswith(_DOCUMENTS)


def is_signpost(path: str) -> bool:
    """A file at the top that says what the project is."""
    return path.partition(".")[0].upper() in ("README", "ARCHITECTURE") or path in _MANIFESTS


@lru_cache(maxsize=200_000)
def importance(path: str) -> float:
    """From 0 to 1: the project's own source, then its prose and settings, then tests and borrowed code."""
    suffix = posixpath.splitext(path)[1].lower()
    if _PERIPHERAL.search(path):
        return 0.25
    if _TEST.search(path):
        return 0.3
    if suffix in _PROSE_SUFFIXES or path.endswith(".d.ts"):
        return 0.55
    if suffix in _SOURCE_SUFFIXES:
        return 1.0
    return 0.45
