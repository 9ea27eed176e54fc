// Package doctor looks for what would keep pleat from working, and names each fix.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/internal/agent/install"
	"github.com/pleat/pleat/internal/agent/rewrite"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/ask/ollama"
	"github.com/pleat/pleat/internal/remote"
	"github.com/pleat/pleat/internal/scan/tools"
	"github.com/pleat/pleat/internal/shell"
)

// A Finding is the outcome of one check. The Detail of a problem ends in its fix.
type Finding struct {
	Check  string `json:"check"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// Report returns a finding for each problem that is not nil or, if there is none, one that says fine.
func Report(check, fine string, problems ...error) []Finding {
	var findings []Finding
	for _, problem := range problems {
		if problem != nil {
			findings = append(findings, Finding{check, false, strings.Join(strings.Fields(problem.Error()), " ")})
		}
	}
	if findings == nil {
		return []Finding{{check, true, fine}}
	}
	return findings
}

// Ollama checks that the embedding model answers, if one is named.
func Ollama(ctx context.Context, s *settings.Settings) []Finding {
	if s.EmbedModel == "" {
		return Report("ollama", "not used; to rank by meaning too, set PLEAT_EMBED_MODEL")
	}
	return Report("ollama", s.EmbedModel+" answers", ollama.Check(ctx, s.Ollama()))
}

// Remote checks the remote's address and the AWS settings. It does not connect.
func Remote(s *settings.Settings, r *remote.Remote) []Finding {
	if s.Remote == "" {
		return Report("remote", "not used; to share refs between machines, set PLEAT_REMOTE")
	}
	address, err := r.Address()
	return Report("remote", address+", not contacted", err)
}

// Settings checks the settings and the user's own compactors.
func Settings(s *settings.Settings) []Finding {
	_, problems := tools.LoadRules(s.RuleDirs()...)
	return Report("settings", "all valid", append(problems, s.Problems...)...)
}

// Stash checks that the stash can be written, is private and holds no damaged blob among those used last.
func Stash(s *settings.Settings) []Finding {
	store := cas.Open(s.StashDir, s.StashLimits)
	if s.StashDir == "" {
		return Report("stash", "", errors.New("no cache folder is known; set PLEAT_STASH_DIR"))
	}
	temp, err := store.TempDir()
	if err == nil {
		err = tryWriting(temp)
	}
	entries, listErr := store.List()
	if err := cmp.Or(err, listErr); err != nil {
		return Report("stash", "", fmt.Errorf("%w, so outputs go to a temp folder that the MCP server may not see; set PLEAT_STASH_DIR to a writable folder", err))
	}
	var problems []error
	root := filepath.Dir(temp)
	if info, err := os.Stat(root); err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		problems = append(problems, fmt.Errorf("other users can enter it; run: chmod 700 %s", shell.Quote(root)))
	}
	const sample = 20
	for _, entry := range entries[:min(len(entries), sample)] {
		if errors.Is(store.Verify(entry.Digest), cas.ErrDamaged) {
			problems = append(problems, fmt.Errorf("a blob is damaged; run: pleat stash rm %s, then pleat stash verify", store.Ref(entry.Digest)))
		}
	}
	used, limit := store.DiskBytes(), s.StashLimits.MaxDirBytes
	usage := humanize.IBytes(uint64(used)) + " of " + humanize.IBytes(uint64(limit))
	if used > limit {
		problems = append(problems, fmt.Errorf("it holds %s; run pleat stash gc, or unpin some outputs", usage))
	}
	return Report("stash", s.StashDir+", "+usage, problems...)
}

func tryWriting(dir string) error {
	file, err := os.CreateTemp(dir, "doctor-")
	if err != nil {
		return err
	}
	_, err = file.WriteString("test\n")
	return cmp.Or(err, file.Close(), os.Remove(file.Name()))
}

// Integration checks one agent's settings, and returns nothing if pleat is not in them.
func Integration(target install.Target) []Finding {
	options, installed := target.Installed()
	if !installed {
		return nil
	}
	check, fix := string(target.Agent), "pleat install "+string(target.Agent)
	if target.Project != "" {
		check, fix = check+" (project)", fix+" --project"
	}
	fix += options.Flags()
	plan, err := target.Install(options)
	if err != nil {
		return Report(check, "", err)
	}
	var problems []error
	for _, change := range plan.Changes() {
		problems = append(problems, fmt.Errorf("pleat's part of %s is missing, out of date or names another binary; run: %s", change.Path, fix))
	}
	if target.Agent == install.Claude {
		problems = append(problems, claudeSettings(target))
	}
	fine := "installed"
	switch problems = append(problems, target.Overridden()); {
	case options.NoShell:
		fine += ", with --no-shell; to send every command through pleat, install again without it"
	case len(plan.Changes()) == 0 && target.Routes():
		fine += "; a failing command came back folded, with its status"
		if err := tryRoute(target); err != nil {
			problems = append(problems, fmt.Errorf("%w; run: %s", err, fix))
		}
	}
	return Report(check, fine, problems...)
}

func claudeSettings(target install.Target) error {
	dir, _ := os.Getwd()
	rules, err := rewrite.LoadRules(rewrite.SettingsFiles(target.Home, dir)...)
	_, file, isPleats := target.PrefixInForce(dir)
	switch {
	case err != nil:
		return fmt.Errorf("%w; fix that file", err)
	case file != "" && !isPleats && exists(target.Launcher()):
		return fmt.Errorf("the shell prefix in %s hides pleat's in this folder; to have both, run: pleat install claude --project", file)
	case rules.HooksOff:
		return errors.New("disableAllHooks is set, so pleat's hooks do not run; remove it from Claude Code's settings")
	case rules.AllowsEverythingWrapped():
		return errors.New("an allow rule on pleat wrap approves every command; narrow it to one, such as Bash(pleat wrap -- go test *)")
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
