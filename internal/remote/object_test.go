package remote

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/cas"
)

var sampleRun = cas.Run{Time: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Command: []string{"make", "test"}, Stream: "stderr", Exit: new(2), Dropped: 7}

// The file was written by the first release. Never write it again.
func TestFirstFormatStillReads(t *testing.T) {
	encoded, err := os.ReadFile("testdata/v1.zst")
	if err != nil {
		t.Fatal(err)
	}
	data, run, err := decode(encoded, 100)
	if err != nil || string(data) != "make: *** [test] Error 1\n" || !reflect.DeepEqual(run, sampleRun) {
		t.Errorf("got %q, %+v, %v", data, run, err)
	}
}

func TestAHugeCommandLineCostsOnlyItself(t *testing.T) {
	long := sampleRun
	long.Command = []string{strings.Repeat("x", 3*maxHeaderBytes)}
	encoded, _ := encode([]byte("out"), long)
	data, run, err := decode(encoded, 3)
	if err != nil || string(data) != "out" || run.Command != nil || *run.Exit != 2 || int64(len(encoded)) > maxObjectBytes(3) {
		t.Errorf("got %q, exit %v, %v from %d bytes", data, run.Exit, err, len(encoded))
	}
}

func FuzzObject(f *testing.F) {
	const limit = 1000
	for _, data := range [][]byte{nil, []byte("\xff\x00 no newline"), make([]byte, limit), make([]byte, limit+1)} {
		encoded, _ := encode(data, sampleRun)
		f.Add(data)
		f.Add(encoded)
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		if data, _, _ := decode(input, limit); len(data) > limit {
			t.Fatalf("decoded %d bytes", len(data))
		}
		encoded, _ := encode(input, sampleRun)
		data, _, err := decode(encoded, limit)
		if fits := len(input) <= limit; fits && (err != nil || !bytes.Equal(data, input)) || !fits && !errors.Is(err, cas.ErrTooLarge) {
			t.Fatalf("%d bytes came back as %d, %v", len(input), len(data), err)
		}
	})
}

func TestAddress(t *testing.T) {
	for text, want := range map[string]string{
		"s3://logs": "v1/", "s3://logs/": "v1/", "S3://logs//a//b/": "a/b/v1/", "s3://logs/a b%20?#": "a b%20?#/v1/",
		"": "", "logs/a": "", "s3://": "", "s3:///a": "", "https://logs/a": "", "s3://host:9000/logs": "", "s3://logs/../a": "",
	} {
		if a, err := parseAddress(text); (err != nil) != (want == "") || err == nil && (a.bucket != "logs" || a.folder() != want) {
			t.Errorf("%q: got %+v, %v; want folder %q", text, a, err, want)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add("s3://logs/a//b/")
	f.Add(strings.Repeat("a", 64) + blobSuffix)
	f.Fuzz(func(t *testing.T, text string) {
		if a, err := parseAddress(text); err == nil {
			if again, err := parseAddress(a.String()); again != a || err != nil {
				t.Fatalf("%+v reads back as %+v, %v", a, again, err)
			}
		}
		if o, ok := parseObject(text); ok && o.name() != text {
			t.Fatalf("%q reads as %q", text, o.name())
		}
	})
}
