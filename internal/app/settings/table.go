package settings

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/xhit/go-str2duration/v2"

	"github.com/pleat/pleat/fold"
)

// DefaultMaxBlobBytes is the blob limit of whoever has set none.
const DefaultMaxBlobBytes = 50_000_000

// FoldVariable turns folding off, in the environment or as a prefix of one command.
const FoldVariable = "PLEAT_FOLD"

// A setting is one row of the table.
type setting struct {
	key, env string
	fallback func() string
	set      func(text string) error
	// inProject allows it in a project's file. That file comes with a clone, so
	// it must not be able to name a host or a folder.
	inProject bool
}

func (s *Settings) table() []setting {
	fixed := func(text string) func() string { return func() string { return text } }
	blobLimit := func() string { return strconv.FormatInt(s.StashLimits.MaxBlobBytes, 10) }
	return []setting{
		{"disclose_threshold", "PLEAT_DISCLOSE_THRESHOLD", fixed("5000"), into(&s.Threshold, ParseTokens), true},
		{"read_disclose_threshold", "PLEAT_READ_DISCLOSE_THRESHOLD", fixed("25000"), into(&s.ReadThreshold, ParseTokens), true},
		{"read_mode", "PLEAT_READ_MODE", fixed(string(fold.Task)), into(&s.Mode, fold.ParseMode), true},
		{"fold", FoldVariable, fixed("on"), into(&s.FoldOff, parseOff), true},
		{"leave_alone", "PLEAT_LEAVE_ALONE", fixed(""), into(&s.LeaveAlone, parseList), true},
		{"live_delay", "PLEAT_LIVE_DELAY", fixed("2s"), into(&s.LiveDelay, ParseDuration), false},
		{"stash_dir", "PLEAT_STASH_DIR", inCache("stash"), into(&s.StashDir, parsePath), false},
		{"stash_max_dir_bytes", "PLEAT_STASH_MAX_DIR_BYTES", fixed("2 GiB"), into(&s.StashLimits.MaxDirBytes, ParseBytes), false},
		{"stash_ttl", "PLEAT_STASH_TTL", fixed("7d"), into(&s.StashLimits.TTL, ParseDuration), false},
		{"max_blob_bytes", "PLEAT_MAX_BLOB_BYTES", fixed(humanize.Bytes(DefaultMaxBlobBytes)), into(&s.StashLimits.MaxBlobBytes, parseCap), false},
		{"max_stdout_bytes", "PLEAT_MAX_STDOUT_BYTES", blobLimit, into(&s.MaxStdoutBytes, parseCap), false},
		{"max_stderr_bytes", "PLEAT_MAX_STDERR_BYTES", blobLimit, into(&s.MaxStderrBytes, parseCap), false},
		{"index", "PLEAT_INDEX", fixed("background"), into(&s.LazyIndex, parseLazy), false},
		{"model_dir", "PLEAT_MODEL_DIR", inCache("models"), into(&s.ModelDir, parsePath), false},
		{"word_model", "PLEAT_WORD_MODEL", fixed(""), into(&s.WordModel, parseText), false},
		{"embed_model", "PLEAT_EMBED_MODEL", fixed(""), into(&s.EmbedModel, parseText), false},
		{"ollama_host", "OLLAMA_HOST", fixed(""), into(&s.OllamaHost, parseText), false},
		{"embed_allow_remote", "PLEAT_EMBED_ALLOW_REMOTE", fixed("false"), into(&s.EmbedAllowRemote, ParseSwitch), false},
		{"embed_timeout", "PLEAT_EMBED_TIMEOUT", fixed("10s"), into(&s.EmbedTimeout, ParseDuration), false},
		{"search_timeout", "PLEAT_SEARCH_TIMEOUT", fixed("5s"), into(&s.SearchTimeout, ParseDuration), false},
		{"session", "PLEAT_SESSION", fixed(""), into(&s.Session, parseText), false},
		{"session_ttl", "PLEAT_SESSION_TTL", fixed("30m"), into(&s.SessionTTL, ParseDuration), false},
		{"remote", "PLEAT_REMOTE", fixed(""), into(&s.Remote, parseText), false},
		{"remote_timeout", "PLEAT_REMOTE_TIMEOUT", fixed("15s"), into(&s.RemoteTimeout, ParseDuration), false},
	}
}

func into[T any](field *T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		value, err := parse(text)
		if err == nil {
			*field = value
		}
		return err
	}
}

// inCache returns what gives a folder of pleat's in the user's cache.
func inCache(name string) func() string {
	return func() string {
		dir, err := os.UserCacheDir()
		if err != nil {
			return ""
		}
		return filepath.Join(dir, "pleat", name)
	}
}

func parseText(text string) (string, error) { return text, nil }

func parsePath(text string) (string, error) {
	if rest, found := strings.CutPrefix(text, "~/"); found {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	return filepath.Abs(text)
}

// ParseTokens reads a positive whole number, such as 5000 or 5_000.
func ParseTokens(text string) (fold.Tokens, error) {
	n, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 10, 32)
	if err != nil || n <= 0 {
		return 0, fmt.Errorf("%q is not a number of tokens; write a whole number above 0, such as 5000", text)
	}
	return fold.Tokens(n), nil
}

// ParseBytes reads a positive size, such as 9500 or "2 GiB".
func ParseBytes(text string) (int64, error) {
	// The parser drops commas, so it would read the decimal in "1,5 GB" as 15.
	_, afterComma, hasComma := strings.Cut(text, ",")
	digits := len(afterComma) - len(strings.TrimLeft(afterComma, "0123456789"))
	n, err := humanize.ParseBytes(text)
	if err != nil || n == 0 || n > math.MaxInt64 || hasComma && digits != 3 {
		return 0, fmt.Errorf("%q is not a size; write one above 0, such as 9500, 16MB or 1.5GiB", text)
	}
	return int64(n), nil
}

// parseCap reads a capture limit, which must leave room for a head and a tail.
func parseCap(text string) (int64, error) {
	const least = 512
	n, err := ParseBytes(text)
	if err == nil && n < least {
		return 0, fmt.Errorf("%q is too small; write %d or more", text, least)
	}
	return n, err
}

// ParseDuration reads a time above zero, such as 7d, 12h or 30s.
func ParseDuration(text string) (time.Duration, error) {
	d, err := str2duration.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	if err != nil || d <= 0 {
		return 0, fmt.Errorf("%q is not a duration; write one such as 7d, 12h or 30s", text)
	}
	return d, nil
}

func parseLazy(text string) (bool, error) {
	if !strings.EqualFold(text, "lazy") && !strings.EqualFold(text, "background") {
		return false, fmt.Errorf("%q is not a way to index; use background or lazy", text)
	}
	return strings.EqualFold(text, "lazy"), nil
}

// ParseSwitch reads on or off, and their usual synonyms.
func ParseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "on", "yes", "true", "t", "1":
		return true, nil
	case "off", "no", "false", "f", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is not a switch; write on or off", text)
}

func parseOff(text string) (bool, error) {
	on, err := ParseSwitch(text)
	return !on, err
}

// parseList reads items that commas, semicolons or line breaks separate.
func parseList(text string) (items []string, _ error) {
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;\n", r) }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items, nil
}
