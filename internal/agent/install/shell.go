package install

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	shellentry "github.com/pleat/pleat/internal/agent/entry"
	"github.com/pleat/pleat/internal/shell"
)

// The shell entry is a launcher, and a setting of the agent's that names it.
// Launchers lie beside the user's settings: there they outlive pleat's own
// folders, and no sandboxed command can change them.
const (
	launcherFolder = "pleat-shell"
	prefixVariable = "CLAUDE_CODE_SHELL_PREFIX"
)

func isLauncher(path string) bool { return filepath.Base(filepath.Dir(path)) == launcherFolder }

// notOurs returns a setting's value, or "" if that is a launcher.
func notOurs(value string) string {
	if isLauncher(value) {
		return ""
	}
	return value
}

// Launcher returns the path of the target's launcher, or "" if its agent takes none.
func (t Target) Launcher() string {
	switch {
	case t.Agent == Claude && t.Project != "":
		return t.launcherNamed(fmt.Sprintf("project-%.4x", sha256.Sum256([]byte(t.Project))))
	case t.Project != "":
		return ""
	case t.Agent == Claude:
		return t.launcherNamed("prefix")
	case t.Agent == Codex:
		return t.launcherNamed("startup")
	case t.Agent == OpenCode: // it goes by the name to tell the model which shell it has
		return t.launcherNamed(filepath.Base(t.openCodeShell()))
	case t.Agent == Pi:
		return t.launcherNamed("bash")
	}
	return ""
}

// HasShellEntry reports whether a plain install gives the agent a launcher.
func (t Target) HasShellEntry() bool { return t.Launcher() != "" && t.shellObstacle() == nil }

func (t Target) launcherNamed(name string) string {
	return filepath.Join(t.userDir(), launcherFolder, name)
}

// shellObstacle says why an agent that can have a shell entry gets none here.
func (t Target) shellObstacle() error {
	launcher := t.Launcher()
	// Claude Code splits its prefix at " -", and bash expands BASH_ENV.
	misread := !t.Agent.takesLiterally(launcher) || t.Agent == Claude && strings.Contains(launcher, " -") ||
		t.Agent == Codex && strings.ContainsAny(launcher, "$`\\")
	switch {
	case !slices.Contains([]Agent{Claude, Codex, OpenCode, Pi}, t.Agent):
		return nil
	case runtime.GOOS == "windows":
		return errors.New("it does not work on Windows")
	case launcher == "":
		return fmt.Errorf("it is a path of this machine, which a project's file must not hold; for your own commands, run: pleat install %s", t.Agent)
	case misread:
		return fmt.Errorf("%s would not take the path %q literally", t.Agent, launcher)
	case t.Agent == OpenCode && !slices.Contains(posixShells, filepath.Base(launcher)):
		return fmt.Errorf("pleat cannot read the commands of %s", filepath.Base(launcher))
	}
	return nil
}

func (t Target) shellParts(wanted bool) []entry {
	launcher, scripts := t.Launcher(), shellentry.Launcher{Binary: t.Binary, Note: fileHead}
	if launcher == "" {
		return nil
	}
	switch t.Agent {
	case Claude:
		setting := claudePrefix(t.claudeOwnSettings(), launcher)
		return []entry{{setting, wanted}, {launcherPart{launcher, func(record blanks) string {
			return scripts.ForClaude(cmp.Or(record.replaced(setting.key()), t.hiddenPrefix(record, setting)))
		}}, wanted}}
	case Codex:
		setting := startupPart{t.inDir("config.toml"), launcher}
		zshenv := zshPart{filepath.Join(cmp.Or(os.Getenv("ZDOTDIR"), t.Home), ".zshenv"), launcher}
		return []entry{{setting, wanted}, {launcherPart{launcher, func(record blanks) string {
			return scripts.ForCodex(cmp.Or(record.replaced(setting.key()), record.inherit(setting.key(), os.Getenv("BASH_ENV"))))
		}}, wanted}, {zshenv, wanted && filepath.Base(os.Getenv("SHELL")) == "zsh"}}
	case Pi:
		setting := settingPart{t.inDir("settings.json"), []string{"shellPath"}, launcher}
		return []entry{{setting, wanted}, {launcherPart{launcher, func(record blanks) string {
			return scripts.ForShell(string(Pi), cmp.Or(t.inHome(record.replaced(setting.key())), shellentry.SystemBash(), usualShell()))
		}}, wanted}}
	}
	used, unused := t.openCodeSettings()
	parts := []entry{{openCodeShellSetting(used, launcher), wanted}, {openCodeShellSetting(unused, launcher), false}}
	for _, name := range posixShells {
		path := t.launcherNamed(name)
		script := func(blanks) string { return scripts.ForShell(string(OpenCode), t.openCodeShell()) }
		parts = append(parts, entry{launcherPart{path, script}, wanted && path == launcher})
	}
	return parts
}

func claudePrefix(file, launcher string) settingPart {
	return settingPart{file, []string{"env", prefixVariable}, launcher}
}

// hiddenPrefix returns the user's prefix from a level that setting outranks.
func (t Target) hiddenPrefix(record blanks, setting settingPart) string {
	inherited := record.inherit(setting.key(), os.Getenv(prefixVariable))
	if t.Project == "" {
		return inherited
	}
	team, user := claudePrefix(t.inDir("settings.json"), ""), claudePrefix(filepath.Join(t.userDir(), "settings.json"), "")
	return cmp.Or(notOurs(team.current()), user.theirs(record), inherited, record.inherit(user.key(), ""))
}

// PrefixInForce returns the shell prefix that Claude Code's settings give to a session in dir, and the file that sets it.
func (t Target) PrefixInForce(dir string) (prefix, file string, isPleats bool) {
	for _, file := range []string{
		filepath.Join(dir, ".claude", "settings.local.json"), filepath.Join(dir, ".claude", "settings.json"), filepath.Join(t.userDir(), "settings.json"),
	} {
		if prefix := claudePrefix(file, "").current(); prefix != "" {
			return prefix, file, isLauncher(prefix)
		}
	}
	return "", "", false
}

var posixShells = []string{"bash", "zsh", "sh", "dash", "ksh"}

func openCodeShellSetting(file, launcher string) settingPart {
	return settingPart{file, []string{"shell"}, launcher}
}

// openCodeShell returns the shell that OpenCode would choose without pleat.
func (t Target) openCodeShell() string {
	record := t.record()
	used, unused := t.openCodeSettings()
	chosen := cmp.Or(openCodeShellSetting(used, "").theirs(record), openCodeShellSetting(unused, "").theirs(record), notOurs(os.Getenv("SHELL")))
	if path, err := exec.LookPath(chosen); err == nil && !slices.Contains([]string{"fish", "nu"}, filepath.Base(path)) {
		return path
	} else if runtime.GOOS == "darwin" {
		return "/bin/zsh"
	}
	return usualShell()
}

func usualShell() string {
	if bash, err := exec.LookPath("bash"); err == nil {
		return bash
	}
	return "/bin/sh"
}

// A launcherPart is a launcher. Its script may depend on the setting that it took the place of.
type launcherPart struct {
	file   string
	script func(record blanks) string
}

func (l launcherPart) path() string { return l.file }

func (l launcherPart) add(d *draft) error {
	if strings.TrimSpace(d.text) != "" && !strings.Contains(d.text, ownership) {
		return errNotOurs
	}
	// A script with CRLF or a byte order mark would not run.
	d.text, d.exists, d.isLauncher = l.script(d.blanks), true, true
	if d.mark != "" {
		d.before, d.mark = d.mark+d.before, ""
	}
	return nil
}

func (l launcherPart) remove(d *draft) error {
	if strings.Contains(d.text, ownership) {
		d.exists, d.isLauncher = false, true
		d.notes = append(d.notes, "A session that is running now may be unable to run commands until it is restarted.")
	}
	return nil
}

// A zshPart has zsh read Codex's launcher, as BASH_ENV has bash. It comes first
// in the file, so that the rest is read once, by the shell that pleat starts.
type zshPart struct{ file, launcher string }

const zshComment = " # pleat uninstall codex removes this line"

func (z zshPart) path() string { return z.file }

func (z zshPart) add(d *draft) error {
	path := shell.Quote(z.launcher)
	line := `if [ -n "${CODEX_TOOL_CALL_ID-}" ] && [ -r ` + path + " ]; then . " + path + "; fi" + zshComment
	if start, end, found := z.find(d.text); found {
		d.text = d.text[:start] + line + d.text[end:]
		return nil
	}
	if err := d.start(); err != nil {
		return err
	}
	d.prependBlock(line)
	return nil
}

func (z zshPart) remove(d *draft) error {
	if start, end, found := z.find(d.text); found {
		d.cutBlock(start, end)
	}
	return nil
}

func (zshPart) find(text string) (start, end int, found bool) {
	above, _, found := strings.Cut(text, zshComment)
	return strings.LastIndexByte(above, '\n') + 1, len(above) + len(zshComment), found
}
