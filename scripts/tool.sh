#!/usr/bin/env bash
# Usage: scripts/tool.sh PACKAGE VERSION
# Installs a conda-forge package under .tools/, once, and prints its bin folder.
set -euo pipefail

prefix=$(cd "$(dirname "$0")/.." && pwd)/.tools/$1-$2
if [ ! -e "$prefix/installed" ]; then
	if ! command -v micromamba >/dev/null; then
		echo "cannot install $1 $2: micromamba is not on PATH; install it (brew install micromamba, or see mamba.readthedocs.io) and try again" >&2
		exit 1
	fi
	rm -rf "$prefix"
	micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$1=$2" >&2
	touch "$prefix/installed"
fi
echo "$prefix/bin"
