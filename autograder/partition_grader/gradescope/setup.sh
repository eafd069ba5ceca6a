#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
umask 022

root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source/scheme" ] || root=$(dirname "$root")
source=$root/source
venv=$root/venv
version=$(cat "$source/python-version")

# The instructor's own version of Python, so that the pinned packages exist for it.
if ! "python$version" -m venv "$venv" 2>/dev/null; then
    rm -rf "$venv"
    if ! python3 -m pip --version >/dev/null 2>&1; then
        apt-get update
        DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip
    fi
    python3 -m pip install --target "$root/uv" uv
    # Not under /root, where the account that may have to run students' code cannot read.
    UV_PYTHON_INSTALL_DIR=$root/python "$root/uv/bin/uv" venv --seed --python "$version" "$venv"
fi
"$venv/bin/python" -m pip install --disable-pip-version-check -r "$source/requirements.txt"

# Students' code needs the helper. The grader and the cases stay where only root can read.
packages=$("$venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -R "$source/helper/partition_lab" "$packages/"
chmod -R a+rX "$packages/partition_lab"
chmod 700 "$source"

cd "$source/grader"
"$venv/bin/python" -c 'import partition_grader.gradescope.run'
