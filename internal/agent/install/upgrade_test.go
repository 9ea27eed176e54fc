package install

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestASecondInstallUpgrades(t *testing.T) {
	for _, agent := range Agents {
		target := newTarget(t, agent)
		before := snapshot(t, target.Home)
		install(t, target, Options{})
		plain := snapshot(t, target.Home)
		uninstall(t, target)

		install(t, target, Options{NoShell: true})
		if options, _ := target.Installed(); options.NoShell != (agent != Cursor) {
			t.Errorf("%s: Installed = %+v", agent, options)
		}
		install(t, target, Options{})
		sameTree(t, snapshot(t, target.Home), plain)
		uninstall(t, target)
		sameTree(t, snapshot(t, target.Home), before)
	}
}

func TestAProjectsOldPathsAreReplaced(t *testing.T) {
	target := newTarget(t, Gemini)
	target.Project = t.TempDir()
	write(t, target.inDir("settings.json"), `{"mcpServers": {"pleat": {"command": "/old/pleat", "args": ["mcp"]}},
"hooks": {"AfterTool": [{"hooks": [{"command": "/old/pleat hook gemini"}]}]}}`)
	install(t, target, Options{})
	if got := read(t, target.inDir("settings.json")); strings.Contains(got, "/old/") || strings.Count(got, "hook gemini") != 1 {
		t.Errorf("got %s", got)
	}
}

func TestAProjectsHookIsQuietWithoutPleat(t *testing.T) {
	cmd := exec.Command("/bin/sh", "-c", Target{Agent: Claude, Project: "/work"}.HookLine())
	cmd.Env = []string{"PATH=" + t.TempDir()}
	if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestASaveDuringInstallSurvives(t *testing.T) {
	for _, existed := range []bool{true, false} {
		target := newTarget(t, Claude)
		path := filepath.Join(target.Home, ".claude.json")
		if existed {
			write(t, path, `{"saves":1}`)
		}
		plan, err := target.Install(Options{})
		must(t, err)
		write(t, path, `{"saves":2}`)
		must(t, plan.Apply())
		if got := read(t, path); !strings.HasPrefix(got, `{"saves":2,"mcpServers"`) {
			t.Errorf("after install: %s", got)
		}

		plan, err = target.Uninstall()
		must(t, err)
		write(t, path, strings.Replace(read(t, path), "2", "3", 1))
		must(t, plan.Apply())
		if got := read(t, path); got != `{"saves":3}` {
			t.Errorf("after uninstall: %s", got)
		}
	}
}

func TestEndlessSavesLeaveEverythingAsItWas(t *testing.T) {
	target := newTarget(t, Claude)
	path, saved := filepath.Join(target.Home, ".claude.json"), "{}"
	var planThenSave func() (*Plan, error)
	planThenSave = func() (*Plan, error) {
		plan, err := target.Install(Options{})
		must(t, err)
		saved += "\n"
		write(t, path, saved)
		plan.again = planThenSave
		return plan, nil
	}
	plan, _ := planThenSave()
	err := plan.Apply()
	if entries, _ := os.ReadDir(target.Home); !errors.Is(err, errSaved) || read(t, path) != saved || len(entries) != 1 {
		t.Errorf("got %v, with %v", err, entries)
	}
}

func TestCodexGetsItsInstructionsWithinWhatItReads(t *testing.T) {
	target := newTarget(t, Codex)
	path := target.atTop("AGENTS.md")
	write(t, path, strings.Repeat("Be brief.\n", 4000))
	roundTrip(t, target)
	install(t, target, Options{})
	if !strings.Contains(read(t, path)[:codexReads], plainInstructions) {
		t.Error("the instructions are past the limit")
	}
}

func TestTheUsersOwnShellSettingIsKeptInTheLauncher(t *testing.T) {
	for agent, file := range map[Agent][2]string{
		Claude: {"settings.json", `{"env": {"CLAUDE_CODE_SHELL_PREFIX": "/my/own"}}`},
		Codex:  {"config.toml", "[shell_environment_policy.set]\nBASH_ENV = '/my/own'\n"},
		Pi:     {"settings.json", `{"shellPath": "/my/own"}`},
	} {
		target := newTarget(t, agent)
		write(t, target.inDir(file[0]), file[1])
		for range 2 {
			install(t, target, Options{})
			if script := read(t, target.Launcher()); !strings.Contains(script, "/my/own") {
				t.Errorf("%s: %s", agent, script)
			}
		}
	}
}
