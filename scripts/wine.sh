#!/usr/bin/env bash
# Run pytest, with these arguments, on Windows Python under Wine. Needs wine and micromamba.
# To run the tests that need git, set WINDOWS_GIT to the cmd folder of a Git for Windows.
set -euo pipefail
cd "$(dirname "$0")/.."
home=${WINE_HOME:-$PWD/.venv/wine}
windows_path() { printf 'Z:%s' "${1//\//\\}"; }

if [ ! -e "$home/ready" ]; then
    rm -rf "$home"
    micromamba create --quiet --yes --prefix "$home/python" --channel conda-forge --platform win-64 python=3.11
    python3 -m pip install --quiet --platform win_amd64 --python-version 3.11 --only-binary :all: \
        --target "$home/python/Lib/site-packages" --upgrade \
        colorama hypothesis pytest pytest-xdist tzdata \
        $(python3 -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"])')
    # Wine cannot load the MCP SDK, but `doctor` only looks whether it is there.
    python3 -m pip install --quiet --no-deps --target "$home/python/Lib/site-packages" mcp
    touch "$home/ready"
fi
windows_path "$PWD" > "$home/python/Lib/site-packages/muse.pth"
echo '@python -m muse_cli %*' | tee "$home/python/muse.bat" > "$home/python/muse-memory.bat"

export WINEPREFIX=$home/prefix WINEDEBUG=-all
WINEPATH="$(windows_path "$home/python");$(windows_path "$home/python/Library/bin")"
export WINEPATH="$WINEPATH${WINDOWS_GIT:+;$(windows_path "$WINDOWS_GIT")}"
# Through a pipe: Python under Wine cannot open every kind of Unix stream.
: | wine "$home/python/python.exe" -m pytest -q -p no:cacheprovider --ignore tests/mcp_server "$@" 2>&1 | cat
