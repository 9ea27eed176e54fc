package hook

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
)

// Gemini CLI lets a hook swap a result for that of another tool. So the display
// goes to a file in its own temp folder, and its read_file tool fetches that.
// If read_file were to fail, the result would be lost, so any doubt rules this out.

type toolCall struct {
	Name string            `json:"name"`
	Args map[string]string `json:"args"`
}

// viaReadFile returns the call that gives the model text, or nil.
func (h handler) viaReadFile(text string) *toolCall {
	// A subagent's transcript lies deeper, and it may have no read_file.
	chats := filepath.Dir(h.Transcript)
	if !filepath.IsAbs(chats) || filepath.Base(chats) != "chats" || !readsWhole(text) || h.mayRefuseReads() {
		return nil
	}
	dir := filepath.Join(filepath.Dir(chats), "pleat")
	// Within the project, its ignore files would apply.
	if within, err := filepath.Rel(h.Dir, dir); err == nil && filepath.IsLocal(within) || os.MkdirAll(dir, 0o700) != nil {
		return nil
	}
	removeOld(dir)
	file, err := os.CreateTemp(dir, "*.txt")
	if err != nil {
		return nil
	}
	_, err = file.WriteString(text)
	if cmp.Or(err, file.Close()) != nil {
		return nil
	}
	return &toolCall{"read_file", map[string]string{"file_path": file.Name()}}
}

// readsWhole reports whether read_file would neither cut text nor take it for binary.
func readsWhole(text string) bool {
	const mostLines, longestLine = 2000, 2000
	lines := strings.Split(text, "\n")
	return len(lines) <= mostLines && !slices.ContainsFunc(lines, func(line string) bool { return len(line) > longestLine }) &&
		!strings.ContainsFunc(text, func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r) })
}

func removeOld(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// mayRefuseReads looks at the system's, the user's and the project's settings and policies.
func (h handler) mayRefuseReads() bool {
	home, _ := os.UserHomeDir()
	for _, dir := range []string{
		"/etc/gemini-cli", "/Library/Application Support/GeminiCli",
		filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini"), filepath.Join(h.Dir, ".gemini"),
	} {
		settings, _ := os.ReadFile(filepath.Join(dir, "settings.json"))
		limitsTools := func(word string) bool { return strings.Contains(string(settings), word) }
		if slices.ContainsFunc([]string{"read_file", "ReadFile", `"core"`, `"coreTools"`, "olicyPaths"}, limitsTools) {
			return true
		}
		policies, _ := os.ReadDir(filepath.Join(dir, "policies"))
		for _, policy := range policies {
			if data, _ := os.ReadFile(filepath.Join(dir, "policies", policy.Name())); holdsBackReads(data) {
				return true
			}
		}
	}
	return false
}

func holdsBackReads(policy []byte) bool {
	var file struct {
		Rule []struct {
			ToolName          any // a name, a list of them, or nothing for every tool
			McpName, Decision string
		}
	}
	_ = toml.Unmarshal(policy, &file) // Gemini CLI skips a broken policy too
	for _, rule := range file.Rule {
		names, isList := rule.ToolName.([]any)
		if !isList {
			names = []any{rule.ToolName}
		}
		covers := slices.ContainsFunc(names, func(name any) bool { return name == nil || name == "*" || name == "read_file" })
		if covers && rule.McpName == "" && rule.Decision != "allow" {
			return true
		}
	}
	return false
}
