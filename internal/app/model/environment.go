package model

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/pleat/pleat/internal/app/settings"
)

// These read the variables of the hub's own client:
// https://huggingface.co/docs/huggingface_hub/package_reference/environment_variables

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func isSet(name string) bool {
	on, _ := settings.ParseSwitch(variable(name))
	return on
}

func pathVariable(name, fallback string) string {
	path := cmp.Or(variable(name), fallback)
	if rest, found := strings.CutPrefix(path, "~/"); found {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	return path
}

func hubHome() string {
	return pathVariable("HF_HOME", filepath.Join(pathVariable("XDG_CACHE_HOME", "~/.cache"), "huggingface"))
}

func endpoint() string {
	return strings.TrimRight(cmp.Or(variable("HF_ENDPOINT"), "https://huggingface.co"), "/")
}

func token() string {
	if isSet("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		return ""
	} else if token := variable("HF_TOKEN"); token != "" {
		return token
	}
	saved, _ := os.ReadFile(pathVariable("HF_TOKEN_PATH", filepath.Join(hubHome(), "token")))
	return strings.TrimSpace(string(saved))
}

// stallLimit is how long the hub may send nothing.
func stallLimit() time.Duration {
	const usual, longest = 30 * time.Second, 24 * time.Hour
	seconds, err := strconv.ParseFloat(variable("HF_HUB_DOWNLOAD_TIMEOUT"), 64)
	if err != nil || !(seconds > 0) {
		return usual
	}
	return time.Duration(min(seconds, longest.Seconds()) * float64(time.Second))
}

// cachedSnapshot returns the folder in which the hub's own client keeps a model, or "".
func cachedSnapshot(name Name) string {
	dir := filepath.Join(pathVariable("HF_HUB_CACHE", filepath.Join(hubHome(), "hub")), "models--"+name.flat())
	commit, err := os.ReadFile(filepath.Join(dir, "refs", "main"))
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "snapshots", strings.TrimSpace(string(commit)))
}
