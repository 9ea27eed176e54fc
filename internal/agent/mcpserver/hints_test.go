package mcpserver

import "testing"

func TestHintsNameArguments(t *testing.T) {
	for hint, want := range map[string]string{
		"read them with --lines A-B, --grep PAT or --prompt QUESTION":           `read them with "lines":"A-B", "grep":"PAT" or "prompt":"QUESTION"`,
		"--count and --from need a pattern":                                     `"count" and "from" need a pattern`,
		`-i finds 2 lines, such as "run --lines \" -F" on line 9`:               `"ignore_case":true finds 2 lines, such as "run --lines \" -F" on line 9`,
		"missing ): `(--jq`, so it was read as plain text (-F)":                 "missing ): `(--jq`, so it was read as plain text (\"fixed\":true)",
		"exited 1; ask: pleat expand-ref 7c1e09b4 --prompt 'why did it fail'":   `exited 1; ask: expand_ref {"ref":"7c1e09b4","prompt":["why did it fail"]}`,
		"check it against the banner, or list refs with: pleat stash ls":        "check it against the banner, or list refs with: list_runs",
		"binary data; save it with: pleat expand-ref 7c1e09b4d2aa --raw > FILE": "",
		"read as basic grep; here it is written --lines|--grep":                 "",
		"nearest words: built-in, a--b":                                         "",
	} {
		if want == "" {
			want = hint
		}
		if got := withArguments(hint); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
