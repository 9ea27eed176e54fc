package query

import "slices"

const (
	// A line longer than hugeLine is a document, such as minified JSON, and is shown by its places.
	hugeLine = 2000
	// A place is the text round one match, and placeCost about what it costs with its marker.
	placeWidth        = 240
	placeCost  Tokens = 100
)

// choosePlaces returns, in order, up to most of the offsets, the first given
// first. It passes over one that the place of another shows.
func choosePlaces(offsets, shown []int, most int) (chosen []int, left int) {
	for _, offset := range offsets {
		shows := func(other int) bool { return offset >= other-placeWidth/4 && offset < other+placeWidth/2 }
		switch {
		case slices.ContainsFunc(chosen, shows) || slices.ContainsFunc(shown, shows):
		case len(chosen) < most:
			chosen = append(chosen, offset)
		default:
			left++
		}
	}
	slices.Sort(chosen)
	return chosen, left
}
