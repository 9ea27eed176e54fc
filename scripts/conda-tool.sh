#!/usr/bin/env bash
# Installs a program from conda-forge into .tools/, once, and prints its bin folder.
#
#   scripts/conda-tool.sh PACKAGE=VERSION [MORE SPECS]...
set -euo pipefail

spec=${1:?usage: scripts/conda-tool.sh PACKAGE=VERSION}
prefix=$(cd "$(dirname "$0")/.." && pwd)/.tools/${spec//[^A-Za-z0-9.]/-}

if [ ! -e "$prefix/.installed" ]; then
	if ! command -v micromamba >/dev/null; then
		echo "installing $spec needs micromamba on PATH; see https://mamba.readthedocs.io" >&2
		exit 1
	fi
	rm -rf "$prefix"
	micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
	touch "$prefix/.installed"
fi
echo "$prefix/bin"
