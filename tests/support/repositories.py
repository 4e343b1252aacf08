import os
import subprocess
from pathlib import Path


def git(folder, *words):
    """Plain git, as the owner of a repository would run it."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "protocol.file.allow=always"]
    command = ["git", "-C", str(folder), *settings, *words]
    return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout.strip()


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def commit(folder, files):
    """Commits the files, ignored or not, and returns the commit's id. The repository is made if need be."""
    write(folder, files)
    git(folder, "init", "--quiet")
    git(folder, "--literal-pathspecs", "add", "--force", "--", *files)
    git(folder, "commit", "--quiet", "--message", "Change")
    return git(folder, "rev-parse", "HEAD")
