//go:build !linux && !darwin && !windows

package runs

// birthOf cannot tell here, so an attempt's lock alone decides whether it lives.
func birthOf(int) string { return "" }
