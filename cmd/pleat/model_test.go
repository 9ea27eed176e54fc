//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pleat/pleat/internal/testkit/fakemodel"
)

func TestModelScripts(t *testing.T) {
	params := scriptParams("testdata/model")
	usual := params.Setup
	params.Setup = func(env *testscript.Env) error {
		files := fakemodel.New("payment purchase", "declined spurned", "violin", "sonata").Files()
		files.Save(t, filepath.Join(env.WorkDir, "tiny"))
		return usual(env)
	}
	testscript.Run(t, params)
}

func TestRealModelFindsAParaphrase(t *testing.T) {
	t.Parallel()
	if os.Getenv("PLEAT_TEST_HUB") == "" {
		t.Skip("set PLEAT_TEST_HUB=1 to download the default model")
	}
	s := newSandbox(t)
	s.env = append(s.env, "PLEAT_MODEL_DIR="+filepath.Join(s.dir, "models"))
	// The hub is reached with the user's own proxy, certificates and mirror.
	pull := s.command("model", "pull")
	pull.Env = append(append(os.Environ(), s.env...), "PLEAT_WORD_MODEL=on")
	if out, err := pull.CombinedOutput(); err != nil || !strings.HasPrefix(string(out), "pulled sentence-transformers/all-MiniLM-L6-v2") {
		t.Fatalf("got %q, %v", out, err)
	}
	answers := [][2]string{
		{"was a purchase refused", "payment card was declined"},
		{"did the photo get smaller", "image shrunk to a thumbnail"},
		{"is a client angry", "customer is furious about delays"},
	}
	log := strings.Repeat("compiled unit 7\nremoved folder 8\nlinked object 9\n", 1000)
	for _, a := range answers {
		log += a[1] + "\n" + log[:1000] + "\n"
	}
	s.check(os.WriteFile(filepath.Join(s.dir, "job.log"), []byte(log), 0o600))
	for _, a := range answers {
		if got, _ := s.output("read", "job.log", "--prompt", a[0]); !strings.Contains(got, a[1]) {
			t.Errorf("%q gives %q", a[0], got)
		}
	}
	if got, status := s.output("read", "job.log", "--prompt", "which violin sonata was played"); status != 1 {
		t.Errorf("an off-topic question gives %q", got)
	}
	s.env = append(s.env, "PLEAT_WORD_MODEL=off")
	for _, a := range answers {
		if got, status := s.output("read", "job.log", "--prompt", a[0]); status != 1 {
			t.Errorf("words alone answer %q with %q", a[0], got)
		}
	}
}
