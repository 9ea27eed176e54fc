package terms

// Distance returns how many bytes must be added, dropped, changed or swapped to
// turn a into b, or any number above limit once it is known to be more.
func Distance(a, b string, limit int) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	switch {
	case a == "" || b == "":
		return len(a) + len(b)
	case limit == 0 || len(a)-len(b) > limit || len(b)-len(a) > limit:
		return limit + 1
	}
	rest := min(Distance(a[1:], b[1:], limit-1), Distance(a[1:], b, limit-1), Distance(a, b[1:], limit-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		rest = min(rest, Distance(a[2:], b[2:], limit-1))
	}
	return 1 + rest
}
