//go:build unix

package entry

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pleat/pleat/internal/app/runner"
)

func TestTheTypedCommandIsRecovered(t *testing.T) {
	const setUp = `source /h/snapshot-zsh-1.sh 2>/dev/null || true && { \builtin 'eval' 'a b'; } && eval "$x" && true`
	for word, want := range map[string]string{
		`ls < /dev/null`:                    "ls",
		`'echo it'"'"'s' < /dev/null`:       "echo it's",
		`'echo it'\''s'`:                    "echo it's",
		"'cat <<E\na\nE'":                   "cat <<E\na\nE",
		`'a && eval b && pwd -P >| c'`:      "a && eval b && pwd -P >| c",
		`"$computed" < /dev/null`:           "",
		`'two' 'words' < /dev/null`:         "",
		`'unclosed < /dev/null`:             "",
		`'make' < /dev/null | another-step`: "",
	} {
		if got, ok := typedInClaude(setUp + " && eval " + word + " && pwd -P >| /tmp/cwd"); got != want || ok != (want != "") {
			t.Errorf("%s: got %q, %v", word, got, ok)
		}
	}
	pieces := rapid.SampledFrom([]string{"a", " ", "'", `"`, `\`, "\n", "$x", "é", claudeEval, claudePwd, claudeNoInput})
	rapid.Check(t, func(t *rapid.T) {
		want := strings.Join(rapid.SliceOfN(pieces, 1, 8).Draw(t, "pieces"), "")
		if got, ok := typedInClaude(ClaudeLine(setUp, want, "/tmp/cwd")); got != want || !ok {
			t.Fatalf("got %q, %v", got, ok)
		}
	})
}

// The entry replaces its process, so this test starts one.
func TestAPanicRunsTheCommandOnce(t *testing.T) {
	const variable = "PLEAT_TEST_PANIC"
	if os.Getenv(variable) != "" {
		os.Exit(Run([]string{"pi", "sh", "-c", "echo ran; exit 3"}, func() *runner.Runner {
			_, _ = os.Stdout.WriteString("fault\n")
			panic("a fault")
		}))
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), variable+"=1")
	if out, _ := cmd.CombinedOutput(); string(out) != "fault\nran\n" || cmd.ProcessState.ExitCode() != 3 {
		t.Errorf("got %q, %v", out, cmd.ProcessState)
	}
}
