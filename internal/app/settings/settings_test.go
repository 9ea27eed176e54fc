package settings

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func loadFile(t *testing.T, content string) *Settings {
	t.Helper()
	home := t.TempDir()
	t.Chdir(home)
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	for _, row := range new(Settings).table() {
		t.Setenv(row.env, "")
	}
	if err := os.MkdirAll(configDir(), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(configDir(), fileName), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load()
}

func TestDefaults(t *testing.T) {
	s := loadFile(t, "")
	if s.Threshold != 5000 || s.ReadThreshold != 25000 || s.MaxStderrBytes != 50_000_000 ||
		s.StashLimits.TTL != 7*24*time.Hour || s.StashLimits.MaxDirBytes != 2<<30 || len(s.Problems) > 0 {
		t.Errorf("got %+v", s)
	}
	for _, row := range s.table() {
		if text := row.fallback(); text != "" {
			if err := row.set(text); err != nil {
				t.Errorf("the default of %s: %v", row.key, err)
			}
		}
	}
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	const clean = "stash_ttl = '2d'\nmax_blob_bytes = 16000000\n[redact]\npatterns = ['x+']\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, content := range []string{
		clean, "\ufeff" + clean, utf16,
		"\r\nPLEAT_STASH_TTL = '48H'\r\n\r\nMax-Blob-Bytes = '16 mb'\r\n[Redact]\r\nPatterns = 'x+'",
	} {
		s := loadFile(t, content)
		if s.StashLimits.TTL != 48*time.Hour || s.MaxStdoutBytes != 16e6 || !slices.Equal(s.RedactPatterns, []string{"x+"}) || len(s.Problems) > 0 {
			t.Errorf("%q gives %+v", content, s)
		}
	}
}

func TestBadValuesAreSkippedOneByOne(t *testing.T) {
	s := loadFile(t, "stash_max_dir_bytes = '1,5 GB'\ndisclose_threshold = -1\ncolour = true\nindex = 'lazy'\n[redact]\nalow = ['a']\npatterns = ['b']\n")
	if len(s.Problems) != 4 || s.Threshold != 5000 || s.StashLimits.MaxDirBytes != 2<<30 || !s.LazyIndex || len(s.RedactPatterns) != 1 {
		t.Errorf("got %+v", s)
	}
}
