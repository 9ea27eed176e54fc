//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The fixture is a stash, its ledger and a config.toml of format version 1.
// Never regenerate it: every release must open it as it is.
func TestFrozenStashOpensWhole(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.check(os.CopyFS(filepath.Join(s.dir, "stash"), os.DirFS("testdata/frozen/v1/stash")))
	s.check(os.CopyFS(filepath.Join(s.dir, ".config", "pleat"), os.DirFS("testdata/frozen/v1/settings")))
	for _, c := range []struct {
		command string
		status  int
		want    []string
	}{
		{"gain --json", 0, []string{`"folds":1,"folds_expanded":1,`, `"net":{"bytes":18668,"tokens":10913}`}},
		{"stash verify", 0, []string{"3 blobs"}},
		{"stash ls", 0, []string{`echo "error: no rule for libcart.a"; exit 2`, `two (pinned)`}},
		{"stash ls --json", 0, []string{`"dir":"/home/dev/shop"`, `"exit_code":2`}},
		{"expand-ref 9777bd7ca77d --prompt libcart", 0, []string{"4001:error: no rule for libcart.a"}},
		{"expand-ref 3af3f262326b --raw", 0, []string{"one\r\n\xff\x00two"}},
		{"expand-ref 0bec85dace47 --raw", 0, []string{"badge <redacted> is in\n"}}, // its ref before a scrub
		{"expand-ref 2be48d054747", 2, []string{"it was removed on 2026-12-25"}},
		{"config", 0, []string{"3000", "aggressive", "14d", "1GiB"}},
		{"wrap -- echo ACME-0042", 0, []string{"<redacted>"}},
	} {
		got, status := s.output(strings.Fields(c.command)...)
		for _, want := range c.want {
			if status != c.status || !strings.Contains(got, want) || strings.Contains(got, "ignoring") {
				t.Errorf("%s: status %d and %q, want %q", c.command, status, got, want)
			}
		}
	}
}
