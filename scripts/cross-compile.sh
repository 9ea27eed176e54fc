#!/usr/bin/env bash
# Builds pleat for every target of a release, and keeps nothing.
# The flags are those in .goreleaser.yaml, so that the two share a build cache.
set -euo pipefail
cd "$(dirname "$0")/.."

targets=$(sed -n 's/^ *targets: \[\(.*\)\]$/\1/p' .goreleaser.yaml | tr -d ,)
for target in ${targets:?no targets line in .goreleaser.yaml}; do
	CGO_ENABLED=0 GOOS=${target%_*} GOARCH=${target#*_} go build -trimpath -ldflags '-s -w' -o /dev/null ./cmd/pleat
	echo "built $target"
done
