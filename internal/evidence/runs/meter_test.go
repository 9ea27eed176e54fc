package runs

import (
	"bytes"
	"encoding/json"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/internal/evidence"
)

const step = `{"type":"step_finish","part":{"tokens":{"input":3,"output":1,"cache":{"read":10,"write":20}}}}`

// metered returns what a meter logs of stdout, when that comes in pieces of size bytes.
func metered(t *testing.T, stdout string, size int) []reading {
	var log bytes.Buffer
	m := newMeter(&log)
	for piece := range slices.Chunk([]byte(stdout), size) {
		_, _ = m.Write(piece)
	}
	if err := m.Close(); err != nil {
		t.Fatal(err)
	}
	var readings []reading
	for line := range bytes.Lines(log.Bytes()) {
		var next reading
		if err := json.Unmarshal(line, &next); err != nil {
			t.Fatal(err)
		}
		readings = append(readings, next)
	}
	return readings
}

func TestRequestSizes(t *testing.T) {
	known, missing := counter{33, true}, counter{}
	input := func(value string) string { return strings.Replace(step, `"input":3`, `"input":`+value, 1) }
	for name, test := range map[string]struct {
		stdout string
		want   []counter
	}{
		"no final line feed":    {step, []counter{known}},
		"BOM, CRLF, blank line": {"\ufeff" + step + "\r\n\r\n " + step + "\r\n", []counter{known, known}},
		"after a huge line":     {strings.Repeat("x", maxEventBytes) + step + "\n" + step, []counter{known}},
		"cut short":             {step[:len(step)-1], nil},
		"nested in another":     {`{"type":"tool_use","part":` + step + `}`, nil},
		"written as a float":    {input("3.0"), []counter{known}},
		"null":                  {input("null"), []counter{missing}},
		"not a count":           {input(`"3"`) + "\n" + input("-3") + "\n" + input("2.5") + "\n" + input("1e99"), []counter{missing, missing, missing, missing}},
		"tokens of a new shape": {`{"type":"step_finish","part":{"tokens":7}}`, []counter{missing}},
	} {
		var got []counter
		for _, r := range metered(t, test.stdout, 4096) {
			got = append(got, r.TotalInput)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func FuzzMeter(f *testing.F) {
	f.Add("text\n"+step+"\n"+step, uint8(0))
	f.Add(`{"type":"thread.started","thread_id":"t"}`+"\n"+`{"type":"turn.completed","usage":{"input_tokens":1,"cached_input_tokens":2}}`, uint8(6))
	f.Fuzz(func(t *testing.T, stdout string, size uint8) {
		whole := metered(t, stdout, len(stdout)+1)
		if pieces := metered(t, stdout, int(size)+1); !slices.Equal(whole, pieces) {
			t.Errorf("whole: %v; in pieces: %v", whole, pieces)
		}
	})
}

func FuzzSavedRun(f *testing.F) {
	f.Add([]byte(`{"version":1,"attempts":[{"id":"a/1","state":"active"}]}`))
	f.Add([]byte(`{"version":1,"mode":"loose"}`))
	f.Add([]byte(`null`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if s, err := decodeSaved(data); err == nil && (s.Version != formatVersion || s.Mode != evidence.Raw && s.Mode != evidence.Conservative) {
			t.Errorf("%q is accepted as %+v", data, s)
		}
	})
}

func TestReusedPIDIsNotTheAgent(t *testing.T) {
	if !slices.Contains([]string{"linux", "darwin", "windows"}, runtime.GOOS) {
		t.Skip("this system does not say when a process started")
	}
	self := process{os.Getpid(), birthOf(os.Getpid())}
	if earlier := (process{self.PID, self.Birth + "0"}); !self.alive() || earlier.alive() {
		t.Errorf("alive: this process %t, an earlier one with its pid %t", self.alive(), earlier.alive())
	}
}
