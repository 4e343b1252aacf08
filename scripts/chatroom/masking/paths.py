"""What a file's path says: whether to withhold the file, and how its values are written."""

import re

from chatroom.masking.source import Syntax

_CODE = re.compile(
    r"""\.(?:py[iwx]?|ipynb|[cm]?[jt]sx?|vue|svelte|astro|go|rs|java|kts?|scala|groovy|gradle|cs|fs|vb|swift|dart
    |[ch](?:pp|xx)?|cc|cu|mm?|rb|rake|php|p[lm]|lua|r|jl|exs?|erl|hs|clj|zig|sol|sql|proto|graphql|prisma|tf|hcl
    |bicep|nix|s?css)$""",
    re.X,
)
_SCRIPT = re.compile(r"\.(?:(?:ba|z|k)?sh|fish|bat|cmd|mk)$|^(?:(?:docker|container)file(?:\..*)?|makefile|procfile)$")
_SETTINGS = re.compile(
    r"\.(?:ya?ml|toml|ini|cfg|co?nf|properties|env|service|dockerfile|tfvars|\w*rc|\w*profile)$|^\.?env\b"
)
_DOCUMENT = re.compile(r"\.(?:mdx?|rst|adoc|html?|pdf|docx)$")
_TEMPLATE_SUFFIX = re.compile(r"\.(?:example|sample|template|tmpl|tpl|dist|j2)$")
_BACKUP_SUFFIX = re.compile(r"(?:~|\.(?:bak|backup|old|orig|save|sw[op]|copy|tmp|\d{1,14})){1,3}$")

_MEANT_TO_BE_SHARED = re.compile(r"(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|schema|j2)(?:\.|$)|\.pub$")
_PUBLIC_KEY = re.compile(
    r"(?:^|[._-])(?:pub(?:lic)?(?:[_-]?key)?|cert(?:ificate)?|crt|ca(?:cert)?|(?:full)?chain)\.(?:pem|key)$"
)
_SECRET_NAME = re.compile(
    r"""\.env(?:[._-].*|rc)? | .*\.env(?:\.(?:local|dev|development|test|staging|prod|production))?
    | \.dev\.vars(?:\..*)? | \.flaskenv
    | id_(?:rsa|dsa|ecdsa|ed25519)[^.]* | ssh_host_\w+_key | .*[_-](?:rsa|ed25519)
    | [._]netrc | \.(?:npmrc|pypirc|pgpass|git-credentials|s3cfg|boto|dockercfg|terraformrc|databrickscfg|authinfo)
    | \.?htpasswd | pgpass\.conf | \.my(?:login)?\.cnf | \.?vault[_-](?:token|pass(?:word)?)(?:\.txt)?
    | (?:.*\.)?kubeconfig(?:\.ya?ml)?
    | \.(?:bash|zsh|psql|mysql|python)_history
    | \.?(?:credentials?|secrets?)(?:(?:\.\w+)?\.(?:json|ya?ml|toml|ini|txt|csv|properties))?
    | (?:.*[._-])?passwords?\.txt | \.(?:password|token) | tokens?\.pickle | token\.(?:json|txt) | api[_-]?keys?\.txt
    | (?:client_secret|service[_-]?account|.*-adminsdk-|.*[_-]credentials).*\.json | .*accesskeys\.csv
    | .*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|secrets?|tf(?:state|vars)(?:\.json)?)""",
    re.X,
)
_TOOL_CREDENTIALS = re.compile(
    r"/\.(?:ssh|aws|azure|gnupg|kube|password-store|config/gcloud)(?:/|$)"
    r"|/\.(?:docker/config\.json|config/gh/hosts\.yml|composer/auth\.json|config/rclone/rclone\.conf)$"
)
_DATA_IN_SECRETS_FOLDER = re.compile(
    r"/\.?(?:secrets?|credentials)/(?:[^/]+/)?(?:[^/.]+|[^/]+\.(?:txt|json|ya?ml|toml|ini|co?nf|properties|csv))$"
)
_PROJECT_FILE = re.compile(
    r"(?:readme|license|requirements|cmakelists)(?:\.txt)?|(?:package|tsconfig)\.json|(?:pyproject|cargo)\.toml"
    r"|kustomization\.ya?ml"
)
_CHART_TEMPLATE = re.compile(r"/templates/secrets?\.ya?ml$")


def is_secret(path: str) -> bool:
    """Whether to withhold the whole file. A folder's path ends with a slash."""
    path = _normalised(path)
    name = path.rpartition("/")[2]
    if _CODE.search(name) or _MEANT_TO_BE_SHARED.search(name) or _PUBLIC_KEY.search(name):
        return False
    if _TOOL_CREDENTIALS.search(path):
        return True
    if _DOCUMENT.search(name) or _PROJECT_FILE.fullmatch(name) or _CHART_TEMPLATE.search(path):
        return False
    if _SECRET_NAME.fullmatch(name):
        return True
    return bool(_DATA_IN_SECRETS_FOLDER.search(path)) and not _SCRIPT.search(name)


def syntax_of(path: str) -> Syntax:
    name = _normalised(path).rpartition("/")[2]
    name = _TEMPLATE_SUFFIX.sub("", name)
    if _CODE.search(name):
        return Syntax.CODE
    if _SETTINGS.search(name) or _SCRIPT.search(name):
        return Syntax.CONFIGURATION
    return Syntax.UNKNOWN


def _normalised(path: str) -> str:
    """A backup is treated as the file it copies."""
    return "/" + _BACKUP_SUFFIX.sub("", path.replace("\\", "/").lower())
