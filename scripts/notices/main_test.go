package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func TestOnlyWhatIsLinkedHasANotice(t *testing.T) {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"go.mod":                  "module app\ngo 1.26\nrequire (\nlib v1.0.0\nbare v1.0.0\n)\nreplace lib => ./lib\nreplace bare => ./bare\n",
		"LICENSE":                 "our terms",
		"main.go":                 "package main\nimport _ \"lib/copied/deep\"\nfunc main() {}",
		"main_windows.go":         "package main\nimport _ \"bare\"",
		"lib/go.mod":              "module lib",
		"lib/NOTICE.txt":          "the library's notice",
		"lib/license.go":          "package lib // not a notice",
		"lib/copied/COPYING":      "the copied code's terms",
		"lib/copied/deep/deep.go": "package deep",
		"lib/unused/LICENSE":      "the unused code's terms",
		"bare/go.mod":             "module bare",
		"bare/bare.go":            "package bare",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	t.Chdir(t.TempDir())
	t.Setenv("GOWORK", "off")
	if err := os.CopyFS(".", files); err != nil {
		t.Fatal(err)
	}
	if err := write("linux", "amd64", ".", "out/notices"); err != nil {
		t.Fatal(err)
	}
	notices, _ := os.ReadFile("out/notices")
	for text, want := range map[string]bool{
		"our terms": true, "the library's notice": true, "lib v1.0.0: copied/COPYING": true, "the copied code's terms": true,
		"unused code": false, "not a notice": false,
	} {
		if strings.Contains(string(notices), text) != want {
			t.Errorf("holds %q: %v, want %v", text, !want, want)
		}
	}
	if err := write("windows", "amd64", ".", "out/notices"); err == nil || !strings.Contains(err.Error(), "bare v1.0.0 has no licence") {
		t.Errorf("a module with no licence gave %v", err)
	}
}
