#!/usr/bin/env bash
# Runs Agent Chatrooms in its own environment, which is built on first use and kept outside this folder.
set -euo pipefail

self=${BASH_SOURCE[0]}
while [ -L "$self" ]; do
  target=$(readlink "$self")
  case $target in /*) self=$target ;; *) self=$(dirname "$self")/$target ;; esac
done
bundle=$(CDPATH='' cd -- "$(dirname "$self")" && pwd)

fail() { echo "chatroom: $*" >&2; exit 2; }

read -r lock_sum _ < <(cksum "$bundle/requirements.lock")
cache=${CHATROOM_CACHE:-${XDG_CACHE_HOME:-${HOME:-}/.cache}/agent-chatrooms}
if [ ! -e "$cache/env-$lock_sum/has-core" ] && ! { mkdir -p "$cache" 2>/dev/null && [ -w "$cache" ]; }; then
  # A sandboxed host may write only to the project and the temporary folder.
  cache=${TMPDIR:-/tmp}/agent-chatrooms-$UID
  [ -d "$cache" ] || mkdir -m 700 "$cache"
  [ -O "$cache" ] || fail "$cache belongs to another user; set CHATROOM_CACHE to a folder of your own."
fi
venv=$cache/env-$lock_sum
python=$venv/bin/python

create_environment() {
  if command -v uv >/dev/null; then
    uv venv --quiet --no-project --allow-existing --python '>=3.11' "$venv"
    return
  fi
  for candidate in python3 python3.14 python3.13 python3.12 python3.11; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      "$candidate" -m venv "$venv"
      return
    fi
  done
  fail "Python 3.11 or newer is needed. Install it, or uv, and run this again."
}

# Installs "core" or an extra of pyproject.toml, at the locked versions.
install() {
  [ -e "$venv/has-$1" ] && return
  # Two first runs at once must not build the same environment; a dead builder's lock is taken over.
  until ln -s $$ "$venv.building" 2>/dev/null; do
    [ -w "$cache" ] || fail "cannot install the $1 packages: $cache is not writable."
    kill -0 "$(readlink "$venv.building")" 2>/dev/null && sleep 1 || rm -f "$venv.building"
  done
  if [ ! -e "$venv/has-$1" ]; then
    echo "Installing the $1 packages into $venv (once)..."
    [ -e "$venv/has-core" ] || create_environment || fail "could not create $venv."
    "$python" -I -c 'import sys, tomllib
project = tomllib.load(open(sys.argv[1], "rb"))["project"]
print(*project["optional-dependencies"].get(sys.argv[2], project["dependencies"]), sep="\n")' \
      "$bundle/pyproject.toml" "$1" >"$venv/wanted.txt"
    cp "$bundle/requirements.lock" "$venv/locked.txt"
    if command -v uv >/dev/null; then
      installer=(uv pip install --python "$python")
    else
      [ -e "$venv/bin/pip" ] || "$python" -m ensurepip >/dev/null
      installer=("$python" -m pip install --no-compile)
    fi
    (cd "$venv" && "${installer[@]}" --quiet -r wanted.txt -c locked.txt) ||
      fail "could not install the $1 packages; check the network and run this again."
    touch "$venv/has-$1"
  fi
  rm -f "$venv.building"
} >&2 </dev/null

[ -x "$python" ] || rm -f "$venv"/has-*
install core

# Bytecode goes beside the environment, so that start-up is quick from a read-only folder too.
unset PYTHONDONTWRITEBYTECODE
export PYTHONPATH=$bundle/scripts PYTHONPYCACHEPREFIX=$venv/bytecode PYTHONUTF8=1
export CHATROOM_LAUNCHER=$bundle/run.sh CHATROOM_COMMAND=$0

case ${1:-} in
  --install) install "$2" ;;
  test | bench | --python)
    for extra in dev local map bedrock vertex; do install $extra; done
    cd "$bundle"
    PYTHONPATH=$PYTHONPATH:$bundle/tests
    case $1 in
      test) exec "$python" -m pytest -n 2 "${@:2}" ;;
      bench) exec "$python" -m bench "${@:2}" ;;
      *) exec "$python" "${@:2}" ;;
    esac
    ;;
  *) exec "$python" -P -m chatroom "$@" ;;
esac
