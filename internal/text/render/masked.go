package render

// MaskedNote is what every reply says that holds n masked values. A reader who writes such text over the file
// that it came from would destroy the secret.
func MaskedNote(n int) string { return Counted(n, "values") + " masked; do not write the marker back" }
