#!/bin/sh
# Installs the real clients that the tests in clients/ drive, and prints the
# variables that name them:
#
#   eval "$(scripts/clients.sh)" && go test ./clients
set -eu

packages="@modelcontextprotocol/sdk@1.32.3 opencode-ai@1.19.5"
dir=$(cd "$(dirname "$0")/.." && pwd)/.tools/clients

if [ "$(cat "$dir/installed" 2>/dev/null)" != "$packages" ]; then
	mkdir -p "$dir"
	# OpenCode's own install script starts the client, which may only run isolated.
	# shellcheck disable=SC2086 # one word a package
	npm install --prefix "$dir" --ignore-scripts --no-package-lock --no-audit --no-fund $packages >&2
	echo "$packages" >"$dir/installed"
fi

echo "export PLEAT_TEST_CLIENTS='$(printf %s "$dir" | sed "s/'/'\\\\''/g")'"
