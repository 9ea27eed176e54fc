package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The variables through which a run binds the commands of its agent.
const (
	envWorkspace = "PLEAT_OUTPUT_WORKSPACE"
	envStore     = "PLEAT_OUTPUT_STORE"
	envMode      = "PLEAT_OUTPUT_MODE"
	envAttempt   = "PLEAT_OUTPUT_ATTEMPT"
)

// A Mode says whether a reply may leave anything out.
type Mode string

// The modes.
const (
	Conservative Mode = "conservative"
	Raw          Mode = "raw"
)

// ParseMode reads the name of a mode, in any letter case.
func ParseMode(text string) (Mode, error) {
	if mode := Mode(strings.ToLower(strings.TrimSpace(text))); mode == Conservative || mode == Raw {
		return mode, nil
	}
	return "", fmt.Errorf("%.80q is not an output mode; use raw or conservative", text)
}

// An AttemptID names one attempt of a saved run.
type AttemptID string

// A Session is where a command stands: its folder, its store, and the attempt
// that it belongs to, if any.
type Session struct {
	*Store
	Dir     string // the current folder, resolved
	Mode    Mode
	Attempt AttemptID
}

// Current returns the session of this process: the one that the environment
// binds it to, or else that of the current folder. It creates nothing.
func Current() (*Session, error) {
	dir, err := Folder(".")
	if err != nil {
		return nil, err
	}
	mode, err := ParseMode(cmp.Or(os.Getenv(envMode), string(Conservative)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", envMode, err)
	}
	store, err := boundStore(dir, os.Getenv(envWorkspace), os.Getenv(envStore))
	if err != nil {
		return nil, err
	}
	return &Session{Store: store, Dir: dir, Mode: mode, Attempt: AttemptID(os.Getenv(envAttempt))}, nil
}

func boundStore(current, workspace, storeDir string) (*Store, error) {
	switch {
	case workspace == "" && storeDir == "":
		return Open(current), nil
	case !filepath.IsAbs(workspace) || !filepath.IsAbs(storeDir):
		return nil, fmt.Errorf("%s and %s must both be absolute paths; unset them, or start the agent with pleat run exec", envWorkspace, envStore)
	}
	workspace, err := Folder(workspace)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", envWorkspace, err)
	}
	if !Within(workspace, current) {
		return nil, fmt.Errorf("the current folder %s is outside the bound workspace %s; change to a folder inside it", current, workspace)
	}
	store := openAt(workspace, resolve(storeDir))
	if err := store.Confined(); err != nil {
		return nil, fmt.Errorf("%s: %w", envStore, err)
	}
	return store, nil
}

// Environ returns the variables that bind an agent's commands to s.
func (s *Store) Environ(mode Mode, attempt AttemptID) []string {
	return []string{
		envWorkspace + "=" + s.Workspace, envStore + "=" + s.dir,
		envMode + "=" + string(mode), envAttempt + "=" + string(attempt),
	}
}

// Folder returns the absolute path of an existing folder, free of symlinks.
func Folder(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", fmt.Errorf("cannot use the folder %s: %w; check the path", path, errors.Unwrap(err))
	}
	if !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder; check the path", path)
	}
	if !filepath.IsAbs(path) {
		current, err := os.Getwd()
		if err != nil {
			return "", fmt.Errorf("cannot name the current folder: %w; change to one that exists", err)
		}
		path = from(current, path)
	}
	return filepath.EvalSymlinks(path)
}
