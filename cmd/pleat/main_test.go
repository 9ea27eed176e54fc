package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"pleat": main})
}

func TestScripts(t *testing.T) { testscript.Run(t, scriptParams("testdata/script")) }

// scriptParams gives each transcript its own home and stash. Indexes are lazy,
// so that no background process outlives a script that does not ask for one.
func scriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Setenv("HOME", home)
			env.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
			env.Setenv("PLEAT_STASH_DIR", filepath.Join(env.WorkDir, ".stash"))
			env.Setenv("PLEAT_INDEX", "lazy")
			env.Setenv("PLEAT_LIVE_DELAY", "10m") // so that a slow machine adds no notice
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return os.MkdirAll(home, 0o700)
		},
		Condition: scriptCondition,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": cmdStatus, "setref": cmdSetRef, "setmatch": cmdSetMatch, "maxbytes": cmdMaxBytes,
		},
	}
}

func scriptCondition(name string) (bool, error) {
	switch name {
	case "mounts":
		return exec.Command("unshare", "-rm", "true").Run() == nil, nil
	case "race":
		info, _ := debug.ReadBuildInfo()
		return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}), nil
	}
	return false, fmt.Errorf("unknown condition %q", name)
}

// status N PROGRAM ARG... runs a program that must exit with status N.
func cmdStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if got != args[0] {
		ts.Fatalf("status is %s, want %s", got, args[0])
	}
}

// setref NAME [FILE] sets a variable to the ref in the banner of stdout, or FILE.
func cmdSetRef(ts *testscript.TestScript, _ bool, args []string) {
	cmdSetMatch(ts, false, append([]string{args[0], `expand-ref ([0-9a-f]{12,64})`}, args[1:]...))
}

// setmatch NAME REGEXP [FILE] sets a variable to the first group in stdout, or FILE.
func cmdSetMatch(ts *testscript.TestScript, _ bool, args []string) {
	file := append(args, "stdout")[2]
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile(file))
	if match == nil {
		ts.Fatalf("no match for %s in %s", args[1], file)
		return
	}
	ts.Setenv(args[0], match[1])
}

// maxbytes N FILE... checks that the files, such as stdout, hold at most N bytes together.
func cmdMaxBytes(ts *testscript.TestScript, _ bool, args []string) {
	limit, err := strconv.Atoi(args[0])
	ts.Check(err)
	total := 0
	for _, file := range args[1:] {
		total += len(ts.ReadFile(file))
	}
	if total > limit {
		ts.Fatalf("%d bytes, want at most %d", total, limit)
	}
}
