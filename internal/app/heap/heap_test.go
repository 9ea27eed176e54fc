package heap

import (
	"runtime/debug"
	"slices"
	"testing"
)

func TestBoundsAddUpAndEnd(t *testing.T) {
	const users, large = 1 << 30, 100 << 20
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(users))
	var releases []func()
	var limits []int64
	for _, size := range []int{1000, large, largeBytes, large} {
		releases, limits = append(releases, Bound(size)), append(limits, debug.SetMemoryLimit(-1))
	}
	for _, release := range releases {
		release()
	}
	limits = append(limits, debug.SetMemoryLimit(-1))
	if want := []int64{users, perByte * large, perByte*large + least, users, users}; !slices.Equal(limits, want) {
		t.Errorf("the limits are %d, want %d", limits, want)
	}
}
