package query

import (
	"slices"
	"testing"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/index"
)

func TestOnlyTheBestBlobsAreWeighed(t *testing.T) {
	blobs, scores := make([]index.Blob, mostWeighed+100), make([]float64, mostWeighed+100)
	for i := range blobs {
		blobs[i].Digest, scores[i] = cas.Digest{byte(i), byte(i >> 8)}, 0.9
	}
	last := len(blobs) - 1
	scores[0], scores[1], scores[last] = 0, 0.1, 1
	weighed := 0
	ordered := SearchOptions{
		Weigh:  func(index.Blob) float64 { weighed++; return 1 },
		Prefer: func(blob index.Blob) bool { return blob == blobs[1] || blob == blobs[7] },
	}.order(blobs, scores)
	if want := []index.Blob{blobs[7], blobs[last], blobs[2]}; !slices.Equal(ordered[:3], want) || len(ordered) != len(blobs)-2 || weighed != mostWeighed {
		t.Errorf("it weighed %d, and listed %d, starting with %v", weighed, len(ordered), ordered[:3])
	}
}
