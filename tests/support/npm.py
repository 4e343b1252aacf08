"""Files from npm packages that tests need, installed on first use beside the project's environment."""

import os
import shutil
import subprocess
import sys
from pathlib import Path


def cache_folder():
    return Path(os.environ.get("CHATROOM_CACHE") or Path(sys.prefix).parent)


def installed_file(package, version, pattern):
    """`pattern` starts in node_modules. None if the package cannot be installed."""
    from filelock import FileLock

    prefix = cache_folder() / f"{package.partition('/')[2]}-{version}"
    modules = prefix / "node_modules"
    with FileLock(f"{prefix}.lock"):
        if shutil.which("npm") and not any(modules.glob(pattern)):
            install = ["npm", "install", "--ignore-scripts", "--prefix", prefix, f"{package}@{version}"]
            subprocess.run(install, capture_output=True)
    return min(modules.glob(pattern), default=None)


def binary(package, version, path):
    """The program at `path` in the package's Linux build."""
    return installed_file(package, version, f"{package}-linux-*/{path}")
