package live

import (
	"testing"

	"github.com/pleat/pleat/internal/agent/host"
)

func TestOnlyWhatMayBeAServerShowsNews(t *testing.T) {
	for line, want := range map[string]bool{
		"go test ./...":                         false,
		"ls; git status --short; go test ./...": false,
		"grep -rn open . | head -5; pytest -q":  false,
		"cat a.log | tail -3; make test":        false,
		"npm run build && node server.js":       true,
		"./serve | grep -v debug":               true,
		"git clone ../shop":                     true,
	} {
		if got := planFor([]string{line}, host.Unknown).news; got != want {
			t.Errorf("%s: news is %v", line, got)
		}
	}
}
