package install

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"
)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func newTarget(t *testing.T, agent Agent) Target {
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME", "COPILOT_HOME", "PI_CODING_AGENT_DIR", "ZDOTDIR", "BASH_ENV", prefixVariable} {
		t.Setenv(name, "")
	}
	t.Setenv("SHELL", "/bin/zsh") // which gives Codex one more file
	home := t.TempDir()
	return Target{Agent: agent, Home: home, Binary: "/opt/bin/pleat", StateDir: filepath.Join(home, ".config", "pleat")}
}

func (t Target) files() (paths []string) {
	for _, e := range t.parts(Options{}) {
		paths = append(paths, e.path())
	}
	return slices.Compact(paths)
}

func write(t failer, path, text string) {
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o640))
}

func read(t failer, path string) string {
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// snapshot returns the mode and content of everything under root.
func snapshot(t failer, root string) map[string]string {
	tree := map[string]string{}
	must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		data, _ := os.ReadFile(path)
		tree[strings.TrimPrefix(path, root)] = fmt.Sprintf("%v %q", info.Mode(), data)
		return err
	}))
	return tree
}

func install(t failer, target Target, options Options) *Plan {
	t.Helper()
	plan, err := target.Install(options)
	must(t, err)
	must(t, plan.Apply())
	return plan
}

func uninstall(t failer, target Target) *Plan {
	t.Helper()
	plan, err := target.Uninstall()
	must(t, err)
	must(t, plan.Apply())
	return plan
}

func sameTree(t failer, got, want map[string]string) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Fatalf("the files differ:\n got %v\nwant %v", got, want)
	}
}

func fullOptions(agent Agent) Options {
	return Options{Rewrite: agent == Claude, MCPResults: agent == Claude, AllowExpand: agent == Claude, ResultHook: agent == Codex}
}

// roundTrip checks that install changes something, once, and that uninstall takes it all back.
func roundTrip(t failer, target Target) {
	t.Helper()
	before := snapshot(t, target.Home)
	if _, installed := target.Installed(); installed {
		t.Fatalf("it counts as installed already")
	}
	install(t, target, fullOptions(target.Agent))
	if options, installed := target.Installed(); !installed || options != fullOptions(target.Agent) {
		t.Fatalf("Installed = %v, %v", options, installed)
	}
	once := snapshot(t, target.Home)
	install(t, target, fullOptions(target.Agent))
	sameTree(t, snapshot(t, target.Home), once)
	uninstall(t, target)
	sameTree(t, snapshot(t, target.Home), before)
}

func TestUninstallRestoresEveryFile(t *testing.T) {
	contents := map[string][]string{
		"json": {"", "\n", "{}", "{ }\n", "{\n}\n", bom + "{\r\n\t\"a\": 1\r\n}\r\n", `{"a":1}`, "{}\n// last", `{"hooks":{},"mcpServers":{},"mcp":{}}`,
			`{"env":{},"permissions":{"allow":[]}}`, `{"env":{"CLAUDE_CODE_SHELL_PREFIX":"\u002fmine"},"shell":"sh","shellPath":"~/sh"}`,
			`{"permissions":{"allow":["Bash(pleat diff *)"]},"shell":null}`,
			"// top\n{\n    \"a\": [1, 2], // why\n    \"hooks\": {\"PostToolUse\": [], \"AfterTool\": [ /* none */ ]},\n}\n"},
		"toml": {"", "\n\n", "model = 'x'", bom + "# mine\r\nmodel = 'x'\r\n", "[mcp_servers]\n", "[mcp_servers.other]\ncommand = 'x' # why\n\n\n", "# only a comment",
			"[shell_environment_policy.set] # mine\r\n", "[shell_environment_policy]\nset = { A = 'b' }\n", "[shell_environment_policy]\nset = {}",
			"shell_environment_policy.set.A = 'b'\n", "shell_environment_policy = { set.A = 'b' }\n", "[shell_environment_policy.set]\nBASH_ENV = '/mine' # why\nSHLVL = '1'\n"},
		"zshenv": {"", "export A=b", "\n# mine\nexport A=b\n"},
		"md":     {"", "\r\n", "# Rules", "# Rules\n\n", bom + "# Rules\r\n\r\nBe brief.\r\n", "\n# Rules\n"},
	}
	for _, agent := range Agents {
		for _, project := range []bool{false, true} {
			for round := -2; round < len(contents["json"]) && (agent != Pi || !project); round++ {
				t.Run(fmt.Sprint(agent, project, round), func(t *testing.T) {
					target := newTarget(t, agent)
					if project {
						target.Project = filepath.Join(target.Home, "work")
						must(t, os.Mkdir(target.Project, 0o755))
					}
					for _, path := range target.files() {
						texts := contents[strings.TrimPrefix(filepath.Ext(path), ".")]
						if round == -1 {
							must(t, os.MkdirAll(filepath.Dir(path), 0o755))
						} else if round >= 0 && texts != nil && !strings.HasPrefix(filepath.Base(path), "pleat.") {
							write(t, path, texts[round%len(texts)])
						}
					}
					roundTrip(t, target)
				})
			}
		}
	}
}

// settingsText draws JSON with any spacing, comments and trailing commas.
func settingsText(t *rapid.T) string {
	space := func() string {
		pieces := []string{"", "", " ", "\n", "\n  ", "\r\n\t", " // note \n", "/* note */", "\n\n    ", " // note\r\n"}
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 2).Draw(t, "space"), "")
	}
	container := func(brackets string, items ...string) string {
		var kept []string
		for _, item := range items {
			if rapid.Bool().Draw(t, "keep") {
				kept = append(kept, space()+item+space())
			}
		}
		text := strings.Join(kept, ",")
		if len(kept) > 0 && rapid.Bool().Draw(t, "trailing comma") {
			text += ","
		}
		return brackets[:1] + text + space() + brackets[1:]
	}
	group := `{"matcher": "Bash", "hooks": [{"type": "command", "command": "mine"}]}`
	hooks := container("{}", `"PostToolUse":`+container("[]", group, group), `"AfterTool":`+container("[]", group), `"Stop": []`)
	env, permissions := container("{}", `"A": "b"`, `"CLAUDE_CODE_SHELL_PREFIX": "/mine"`), container("{}", `"allow":`+container("[]", `"Read"`, `"mcp__pleat__diff"`))
	return space() + container("{}", `"a": 1`, `"env":`+env, `"permissions":`+permissions, `"hooks":`+space()+hooks, `"mcpServers":`+container("{}", `"x": {}`), `"z": "}"`) + space()
}

func TestAnyLayoutComesBack(t *testing.T) {
	for _, agent := range []Agent{Claude, Gemini} {
		target := newTarget(t, agent)
		rapid.Check(t, func(t *rapid.T) { checkLayout(t, target, settingsText(t)) })
	}
}

// checkLayout edits in memory, where the disk would only slow it down.
func checkLayout(t failer, target Target, text string) {
	d := &draft{before: text, text: text, existed: true, exists: true, blanks: blanks{}}
	var parts []entry
	for _, e := range target.parts(fullOptions(target.Agent)) {
		if filepath.Ext(e.path()) == ".json" {
			parts = append(parts, e)
			must(t, e.add(d))
		}
	}
	installed := d.text
	root, err := hujson.Parse([]byte(installed + "\n"))
	must(t, err)
	if root.Find("/mcpServers/pleat/command") == nil || !strings.Contains(installed, "/opt/bin/pleat hook") {
		t.Fatalf("not installed:\n%s", installed)
	}
	if original, err := hujson.Parse([]byte(text)); err == nil && original.IsStandard() && !root.IsStandard() {
		t.Fatalf("no longer plain JSON:\n%s", installed)
	}
	for _, e := range parts {
		must(t, e.remove(d))
	}
	if d.changed() {
		t.Fatalf("before %q\nafter  %q\nvia    %q", text, d.text, installed)
	}
}

func FuzzSettings(f *testing.F) {
	for _, seed := range []string{"{}", "0\r", `{"hooks":{"AfterTool":[1,{"hooks":3}]}} // x`, `{"mcpServers":{"pleat":[]}}`, "[mcp_servers.pleat]\ncommand='/a'\nargs=['mcp']"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, agent := range []Agent{Codex, Gemini} {
			for _, e := range (Target{Agent: agent, Home: "/home/dev", Binary: "/opt/bin/pleat"}).parts(Options{}) {
				d := &draft{before: text, text: text, existed: true, exists: true, blanks: blanks{}}
				if e.add(d) != nil {
					continue
				}
				installed := d.text
				if err := e.remove(d); err != nil || d.changed() && !strings.Contains(text, "pleat") && !strings.Contains(text, `\`) {
					t.Fatalf("%s: %v\nbefore %q\nafter  %q\nvia    %q", e.path(), err, text, d.text, installed)
				}
			}
		}
	})
}

func TestAdditionsFollowTheLayout(t *testing.T) {
	target := newTarget(t, Cursor)
	path := target.files()[0]
	write(t, path, "{\r\n\t\"a\": 1 // why\r\n}\r\n")
	install(t, target, Options{})
	want := strings.ReplaceAll(`{
	"a": 1, // why
	"mcpServers": {
		"pleat": {
			"type": "stdio",
			"command": "/opt/bin/pleat",
			"args": [
				"mcp"
			]
		}
	}
}
`, "\n", "\r\n")
	if got := read(t, path); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestLinksStayLinks(t *testing.T) {
	target := newTarget(t, Gemini)
	dotfiles := filepath.Join(target.Home, "dotfiles")
	write(t, filepath.Join(dotfiles, "rules.md"), "# Mine\n")
	must(t, os.Mkdir(filepath.Join(dotfiles, "gemini"), 0o755))
	must(t, os.Symlink("dotfiles/gemini", filepath.Join(target.Home, ".gemini")))
	must(t, os.Symlink("../rules.md", filepath.Join(dotfiles, "gemini", "GEMINI.md")))
	roundTrip(t, target)
	install(t, target, Options{})
	if !strings.Contains(read(t, filepath.Join(dotfiles, "rules.md")), plainly) {
		t.Error("the link's target was not changed")
	}
}

func TestAgentsSharingAFileComeOutInEitherOrder(t *testing.T) {
	for _, text := range []string{"", "# Mine", "# Mine\n"} {
		codex := newTarget(t, Codex)
		codex.Project = codex.Home
		gemini := codex
		gemini.Agent = Gemini
		write(t, filepath.Join(codex.Home, "AGENTS.md"), text)
		must(t, os.Symlink("AGENTS.md", filepath.Join(codex.Home, "GEMINI.md")))
		before := snapshot(t, codex.Home)
		for _, order := range [][]Target{{codex, gemini}, {gemini, codex}} {
			install(t, codex, Options{})
			install(t, gemini, Options{})
			uninstall(t, order[0])
			uninstall(t, order[1])
			sameTree(t, snapshot(t, codex.Home), before)
		}
	}
}

func TestLaterAdditionsSurviveUninstall(t *testing.T) {
	target := newTarget(t, Codex)
	install(t, target, Options{ResultHook: true})
	hooks, config := target.files()[0], target.files()[1]
	write(t, config, "model = 'x'\n\n"+read(t, config)+"\n# trusted\n[projects.a]\ntrust_level = 'trusted'\n")
	write(t, hooks, strings.Replace(read(t, hooks), `"hooks": [`, `"hooks": [{"command": "mine"},`, 1))
	uninstall(t, target)
	if got := read(t, config); got != "model = 'x'\n\n# trusted\n[projects.a]\ntrust_level = 'trusted'\n" {
		t.Errorf("config.toml is %q", got)
	}
	if got := read(t, hooks); !strings.Contains(got, "mine") || strings.Contains(got, "pleat") {
		t.Errorf("hooks.json is %s", got)
	}
}

func TestTheUsersOwnEntriesAreLeftAlone(t *testing.T) {
	for agent, text := range map[Agent]string{
		Gemini: `{"mcpServers":{"pleat":{"command":"pleat","args":["mcp"]}},"hooks":{"AfterTool":[{"hooks":[{"command":"pleat hook gemini"}]}]}}`,
		Codex:  "[mcp_servers.pleat]\ncommand = '/opt/bin/pleat'\nargs = ['mcp']\n[mcp_servers.pleat.env]\nA = 'b'\n",
	} {
		target := newTarget(t, agent)
		path := target.inDir(map[Agent]string{Gemini: "settings.json", Codex: "config.toml"}[agent])
		write(t, path, text)
		install(t, target, fullOptions(agent))
		if plan := uninstall(t, target); read(t, path) != text || !strings.Contains(plan.Notes[0], "left as it is") {
			t.Errorf("%s: notes %q, file %s", agent, plan.Notes, read(t, path))
		}
	}
}

func TestAMovedBinaryReplacesTheOldOne(t *testing.T) {
	for _, agent := range Agents {
		target := newTarget(t, agent)
		install(t, target, fullOptions(agent))
		target.Binary = `/new "place"/it's & \ pleat/pleat`
		install(t, target, fullOptions(agent))
		moved := snapshot(t, target.Home)
		uninstall(t, target)
		install(t, target, fullOptions(agent))
		sameTree(t, moved, snapshot(t, target.Home))
	}
}

func TestTheHookCommandSurvivesAShell(t *testing.T) {
	target := newTarget(t, Claude)
	target.Binary = filepath.Join(target.Home, "a b", "it's \"$HOME\" `x` *;", "pleat")
	write(t, target.Binary, "#!/bin/sh\necho ran \"$@\"\n")
	must(t, os.Chmod(target.Binary, 0o755))
	roundTrip(t, target)
	install(t, target, Options{})
	root, err := hujson.Parse([]byte(read(t, target.files()[0])))
	must(t, err)
	out, err := exec.Command("sh", "-c", decode[string](root.Find("/hooks/PostToolUse/0/hooks/0/command"))).CombinedOutput()
	if string(out) != "ran hook claude\n" {
		t.Errorf("got %q, %v", out, err)
	}
	target.Agent = Gemini
	if _, err := target.Install(Options{}); err == nil {
		t.Error("Gemini CLI would expand the $HOME in that path")
	}
}

func TestABadFileStopsEverything(t *testing.T) {
	for _, c := range []struct {
		agent            Agent
		file, text, want string
	}{
		{Claude, ".claude.json", `{"a": `, "line 2"},
		{Claude, ".claude/settings.json", `[]`, "not of the form {}"},
		{Claude, ".claude/settings.json", `{"hooks": {"PostToolUse": {}}}`, "/hooks/PostToolUse is not of the form []"},
		{Claude, ".claude/settings.json", `{"hooks": {}, "hooks": {}}`, "twice"},
		{Claude, ".claude/rules/pleat.md", "mine", "replace it; move or rename that file"},
		{Codex, ".codex/config.toml", "a = 1\nb =", "line 2"},
		{Codex, ".codex/config.toml", "mcp_servers = {}", "inline table"},
		{Codex, ".codex/AGENTS.md", "<!-- pleat:begin codex -->\nmine", "pleat:end"},
		{Gemini, ".gemini/GEMINI.md", "\xff\xfea\x00", "UTF-8"},
	} {
		target := newTarget(t, c.agent)
		write(t, filepath.Join(target.Home, c.file), c.text)
		if _, err := target.Install(Options{}); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), c.file) {
			t.Errorf("%s holding %q: got %v, want %q", c.file, c.text, err, c.want)
		}
	}
}

func TestAFailedWriteIsTakenBack(t *testing.T) {
	target := newTarget(t, Claude)
	write(t, target.files()[0], `{"a": 1}`)
	plan, err := target.Install(Options{})
	must(t, err)
	write(t, filepath.Join(target.Home, ".claude", "rules"), "a file where a folder is needed")
	before := snapshot(t, target.Home)
	if plan.Apply() == nil {
		t.Error("no error")
	}
	sameTree(t, snapshot(t, target.Home), before)
}
