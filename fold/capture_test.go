package fold

import (
	"bytes"
	"fmt"
	"testing"
)

func TestCaptureCanBeReadWhileItGoesOn(t *testing.T) {
	const limit = 1001
	c := NewCapture(nil, limit, nil)
	var output []byte
	for n := range 400 {
		line := fmt.Appendf(nil, "line %d\n", n)
		_, _ = c.Write(line)
		output = append(output, line...)
		got := make([]byte, min(len(output), limit/2))
		for _, offset := range []int{0, len(output) - len(got)} {
			if _, err := c.ReadAt(got, int64(offset)); err != nil || !bytes.HasPrefix(output[offset:], got) {
				t.Fatalf("at %d of %d: %q, %v", offset, len(output), got, err)
			}
		}
	}
	if _, err := c.ReadAt(make([]byte, 1), limit); err == nil {
		t.Error("a dropped byte can be read")
	}
	_, _ = c.Write([]byte("go on? "))
	if snapshot := c.Snapshot(); !bytes.HasSuffix(snapshot.Bytes(), []byte("line 399\ngo on? ")) || snapshot.Dropped() == 0 {
		t.Errorf("the snapshot is %q", snapshot.Bytes())
	}
}
