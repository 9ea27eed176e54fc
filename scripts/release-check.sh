#!/usr/bin/env bash
# Installs the last commit in each documented way, outside the checkout, and
# checks that the result works. It builds for this machine only.
# Needs Go, git and micromamba, and on Linux dpkg-deb.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
goreleaser=$("$root/scripts/conda-tool.sh" goreleaser=2.11.2)/goreleaser
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GOWORK=off

fail() {
	echo "release check: $*" >&2
	exit 1
}

# expect TEXT COMMAND... checks that the command succeeds and prints the text.
expect() {
	local out
	out=$("${@:2}") || fail "${*:2} failed"
	[[ $out == *"$1"* ]] || fail "${*:2} did not print \"$1\", but: ${out:0:500}"
}

# main_job BINARY folds a failing build and queries it, with nothing of this user's set-up.
main_job() (
	binary=$1 home=$(mktemp -d "$work/home.XXXXXX")
	cd "$home"
	pleat() { env -i PATH=/usr/bin:/bin HOME="$home" PLEAT_STASH_DIR="$home/stash" PLEAT_INDEX=lazy "$binary" "$@"; }
	{ seq 20000 && echo 'error: no rule to make target libcart.a' && seq 20000; } >want.log
	secret=tulip-$RANDOM-$RANDOM
	{ cat want.log && echo "DB_PASSWORD=$secret"; } >build.log
	echo 'DB_PASSWORD=<redacted>' >>want.log

	status=0
	pleat wrap -- sh -c 'cat build.log; exit 3' >display || status=$?
	((status == 3)) || fail "$binary: wrap exited with $status, not the command's 3"
	(($(wc -c <display) < 10000)) || fail "$binary: the output was not folded"
	expect libcart.a cat display
	ref=$(sed -n 's/.*expand-ref \([0-9a-f]\{12,\}\).*/\1/p' display)
	expect '20001:error' pleat expand-ref "$ref" --grep libcart
	expect '20001:error' pleat expand-ref "$ref" --prompt 'which target has no rule'
	pleat expand-ref "$ref" --raw | cmp - want.log
	if grep -rq "$secret" display stash; then fail "$binary: the secret was kept"; fi
)

# packaged BINARY MAN_FOLDER BASH ZSH FISH checks what a package adds.
packaged() {
	expect "pleat version $version" "$1" --version
	expect 'pleat-wrap(1)' gzip -dc "$2/pleat.1.gz"
	expect '--budget' gzip -dc "$2/pleat-wrap.1.gz"
	expect __start_pleat bash -c '. "$0" && complete -p pleat' "$3"
	expect '#compdef pleat' cat "$4"
	expect 'complete -c pleat' cat "$5"
	expect expand-ref "$1" __complete expand 2>/dev/null
}

# quotes NOTICES FILE checks that the notices hold all of a licence file.
quotes() {
	if grep . "$2" | grep -vxFf "$1" >/dev/null; then fail "$1 lacks the text of $2"; fi
}

# licensed BINARY LICENSE NOTICES checks the notices against the modules that the binary itself lists.
licensed() {
	cmp LICENSE "$2"
	quotes "$3" redact/LICENSE.gitleaks
	expect "Go $(go version "$1" | sed 's/.*: go//'): " cat "$3"
	local modules folder file
	modules=$(go version -m "$1" | awk '$1 == "dep" { print $2, $3 }' | sort)
	diff <(echo "$modules") <(sed -n 's/^\([^ ]* v[0-9][^ ]*\): [^ ]*$/\1/p' "$3" | sort -u) >&2 || fail "$3 does not name the modules in $1"
	{ go env GOROOT && cut -d ' ' -f 1 <<<"$modules" | xargs go list -m -f '{{.Dir}}'; } | while read -r folder; do
		for file in "$folder"/{LICEN[CS]E,COPYING,NOTICE}*; do
			if [ -f "$file" ]; then quotes "$3" "$file"; fi
		done
	done
}

git clone --quiet -c advice.detachedHead=false "file://$root" "$work/clone"
cd "$work/clone"

GOBIN=$work/bin go install ./cmd/pleat
main_job "$work/bin/pleat"
if [[ $(go version -m "$work/bin/pleat") == *go-md2man* ]]; then fail "the man page generator is linked in"; fi
echo "ok: go install"

sed "s/^\( *targets:\).*/\1 [$(go env GOOS)_$(go env GOARCH)]/" .goreleaser.yaml >"$work/goreleaser.yaml"
"$goreleaser" release --snapshot --config "$work/goreleaser.yaml" >"$work/goreleaser.log" 2>&1 || fail "$(cat "$work/goreleaser.log")"
version=$(sed 's/.*"version":"\([^"]*\)".*/\1/' dist/metadata.json)

mkdir "$work/archive"
tar -xzf dist/pleat_*.tar.gz -C "$work/archive" --strip-components 1
main_job "$work/archive/pleat"
packaged "$work"/archive/{pleat,man,completions/{pleat.bash,_pleat,pleat.fish}}
licensed "$work"/archive/{pleat,LICENSE,THIRD_PARTY_NOTICES.txt}
echo "ok: archive"

if [ "$(go env GOOS)" = linux ]; then
	dpkg-deb --extract dist/pleat_*.deb "$work/deb"
	main_job "$work/deb/usr/bin/pleat"
	packaged "$work"/deb/usr/{bin/pleat,share/{man/man1,bash-completion/completions/pleat,zsh/vendor-completions/_pleat,fish/vendor_completions.d/pleat.fish}}
	licensed "$work"/deb/usr/{bin/pleat,share/doc/pleat/{copyright,THIRD_PARTY_NOTICES.txt}}
	echo "ok: .deb"
fi

# The examples are run out there too, where they cannot lean on an internal package.
module=$(go list -m)
cp -R scripts/testdata/outside "$work/outside"
for package in cas redact fold index query; do
	grep -q '// Output:' "$package/example_test.go" || fail "$package has no runnable example"
	mkdir "$work/outside/$package"
	cp "$package/example_test.go" "$work/outside/$package/"
done
cp go.sum "$work/outside/"
cd "$work/outside"
go mod init example.com/outside 2>/dev/null
go mod edit -require "$module@v0.0.0" -replace "$module=$work/clone"
expect 'answer: 5001:error: no rule for libcart.a in <redacted>' go run -mod=mod . "$work/outside-stash"
go test -mod=mod -vet=off ./... >"$work/examples.log" 2>&1 || fail "$(cat "$work/examples.log")"
echo "ok: outside module"
