package rewrite

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// ClaudeDir returns the folder of Claude Code's user settings.
func ClaudeDir(home string) string {
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
}

// SettingsFiles returns every file from which Claude Code may take rules for a
// command that runs in dir.
func SettingsFiles(home, dir string) []string {
	managed := cmp.Or(map[string]string{
		"darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`,
	}[runtime.GOOS], "/etc/claude-code")
	files, _ := filepath.Glob(filepath.Join(managed, "managed-settings.d", "*.json"))
	files = append(files, filepath.Join(managed, "managed-settings.json"),
		filepath.Join(ClaudeDir(home), "remote-settings.json"), filepath.Join(ClaudeDir(home), "settings.json"))
	// The shell may have moved below the project's root, or out of it.
	for _, dir := range []string{dir, os.Getenv("CLAUDE_PROJECT_DIR")} {
		for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
			files = append(files, filepath.Join(dir, ".claude", "settings.json"), filepath.Join(dir, ".claude", "settings.local.json"))
		}
	}
	return files
}

// ProgramCheck returns the IsProgram of Claude Code's shell in dir. That shell
// has the user's aliases and functions, which pleat wrap would pass over.
func ProgramCheck(home, dir string) func(name string) bool {
	return func(name string) bool {
		if strings.Contains(name, "/") {
			if !filepath.IsAbs(name) {
				name = filepath.Join(dir, name)
			}
			_, err := exec.LookPath(name)
			return err == nil
		}
		if _, err := exec.LookPath(name); err != nil || os.Getenv("BASH_FUNC_"+name+"%%") != "" {
			return false
		}
		definition := regexp.MustCompile(strings.ReplaceAll(
			`\balias\s(.*\s)?['"]?NAME['"]?=|\bfunction\s+NAME\b|(^|[^\w.-])NAME\s*\(\s*\)`, "NAME", regexp.QuoteMeta(name)))
		return !slices.ContainsFunc(startupFiles(home), func(path string) bool {
			data, _ := os.ReadFile(path)
			for line := range bytes.Lines(data) {
				if bytes.Contains(line, []byte(name)) && definition.Match(line) {
					return true
				}
			}
			return false
		})
	}
}

// startupFiles returns the host's snapshots of the user's shell, and the files
// that they are made from: a session has no snapshot before its first command.
func startupFiles(home string) []string {
	const newest = 8
	dir := filepath.Join(ClaudeDir(home), "shell-snapshots")
	snapshots, _ := os.ReadDir(dir) // by name, which holds the time
	var files []string
	for _, entry := range snapshots[max(0, len(snapshots)-newest):] {
		files = append(files, filepath.Join(dir, entry.Name()))
	}
	for _, name := range strings.Fields(".bashrc .bash_aliases .bash_profile .profile .aliases .zshenv .zprofile .zshrc") {
		files = append(files, filepath.Join(home, name))
	}
	return files
}
