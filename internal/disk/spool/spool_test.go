package spool

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func create(t *testing.T, limit int64) (*Writer, string) {
	dir := filepath.Join(t.TempDir(), "spool")
	w, err := Create(dir, []byte("record"), limit)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w, dir
}

func TestReaderGetsTheOutputOrItsEnds(t *testing.T) {
	const limit = 8000
	r := rand.New(rand.NewPCG(3, 4))
	var output []byte
	for n := 0; len(output) < 5*limit; n++ {
		output = fmt.Appendf(output, "line %d\n", n)
	}
	w, dir := create(t, limit)
	for written := 0; written < len(output)-1600; {
		size, ahead := r.IntN(1500), r.IntN(40)
		if _, err := w.Write(output[written : written+size]); err != nil {
			t.Fatal(err)
		}
		written += size
		if err := w.WriteAhead(output[written : written+ahead]); err != nil {
			t.Fatal(err)
		}
		want := output[:written+ahead]
		data, dropped, info, err := Read(dir)
		if err != nil || !info.Writing || info.Bytes != int64(len(want)) || len(data) > limit+300 {
			t.Fatalf("at %d: %d bytes, %+v, %v", len(want), len(data), info, err)
		}
		head, tail, cut := bytes.Cut(data, fmt.Appendf(nil, "[pleat: %d bytes dropped here, past the capture limit]\n", dropped))
		addsUp := len(head)+int(dropped)+len(tail) == len(want) && bytes.HasPrefix(want, head) && bytes.HasSuffix(want, tail)
		if !addsUp || cut && (len(want) <= limit || len(tail) < limit/3) {
			t.Fatalf("at %d: a head of %d, %d dropped and a tail of %d", len(want), len(head), dropped, len(tail))
		}
	}
}

func TestWhatWasWrittenAheadGivesWay(t *testing.T) {
	w, dir := create(t, 1000)
	_ = w.WriteAhead([]byte("key is open sesame, and so"))
	_, _ = w.Write([]byte("key is <redacted>\n"))
	if data, _, _, _ := Read(dir); string(data) != "key is <redacted>\n" {
		t.Errorf("got %q", data)
	}
}

func TestSpoolOutlivesItsWriter(t *testing.T) {
	w, dir := create(t, 1000)
	_, _ = w.Write([]byte(strings.Repeat("kept\n", 9)))
	w.Close()
	if data, _, info, err := Read(dir); err != nil || info.Writing || len(data) != 45 || string(info.Record) != "record" || IsRemains(dir) {
		t.Errorf("got %q, %+v, %v", data, info, err)
	}
	// A removal that is killed after its first step must not leave a shorter output to read.
	if err := os.Remove(filepath.Join(dir, recordFile)); err != nil {
		t.Fatal(err)
	}
	if _, _, _, err := Read(dir); !errors.Is(err, fs.ErrNotExist) || !IsRemains(dir) {
		t.Errorf("a half-removed spool gives %v", err)
	}
}
