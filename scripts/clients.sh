#!/bin/sh
# Installs the real clients that internal/testkit/clients drives, and prints the variable
# that names them:
#
#   eval "$(scripts/clients.sh)" && go test ./internal/testkit/clients
#
# With --all it also installs Codex, Gemini CLI, Copilot CLI and Pi, which are large.
set -eu

packages="@modelcontextprotocol/sdk@1.32.3 opencode-ai@1.19.5 @anthropic-ai/claude-code@2.1.358"
if [ "${1-}" = --all ]; then
	packages="$packages @openai/codex@0.177.3 @google/gemini-cli@0.72.0 @github/copilot@1.0.102 @earendil-works/pi-coding-agent@0.74.2"
fi
dir=$(cd "$(dirname "$0")/.." && pwd)/.tools/clients

if ! grep -qsF "$packages" "$dir/installed"; then
	mkdir -p "$dir"
	# An install script may start its client, which is to run only in isolation.
	# shellcheck disable=SC2086 # one word a package
	npm install --prefix "$dir" --ignore-scripts --no-package-lock --no-audit --no-fund $packages >&2
	echo "$packages" >"$dir/installed"
fi

echo "export PLEAT_TEST_CLIENTS='$(printf %s "$dir" | sed "s/'/'\\\\''/g")'"
