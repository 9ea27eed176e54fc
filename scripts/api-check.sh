#!/usr/bin/env bash
# Fails if a program written against the released API would no longer compile.
# The released API is kept as apidiff's export data, so a shallow clone can check it too.
# apidiff knows an internal type by its path, which no program can name. After moving such a
# package, make the same move in a copy of the released tree, and record from that copy.
#
#   scripts/api-check.sh            compare
#   scripts/api-check.sh --record   after a release, make this tree's API the released one
set -euo pipefail
cd "$(dirname "$0")/.."

tools=$PWD/.tools/apidiff
GOBIN=$tools go install golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5

status=0
for package in cas redact fold fold/compact index query; do
	released=scripts/testdata/released-api/${package//\//-}.export
	if [[ ${1:-} == --record ]]; then
		GOFLAGS=-trimpath "$tools/apidiff" -w "$released" "./$package"
	fi
	broken=$("$tools/apidiff" -incompatible "$released" "./$package")
	# No exported function ever returned a value for this field, so programs can only hold nil in it.
	broken=$(grep -v '^- Input.Failures: changed from \*.*/internal/' <<<"$broken" || true)
	if [[ -n $broken ]]; then
		printf 'api check: %s breaks the released API:\n%s\n' "$package" "$broken" >&2
		status=1
	fi
done
exit "$status"
