package cas

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

// A Digest is the full hash of a blob.
type Digest [32]byte

// String returns d as 64 hex digits.
func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// Ref returns the ref that spells d out in full.
func (d Digest) Ref() Ref { return Ref{d.String()} }

// ParseDigest reads 64 hex digits, in either letter case.
func ParseDigest(s string) (Digest, error) {
	var d Digest
	if len(s) == hex.EncodedLen(len(d)) {
		if _, err := hex.Decode(d[:], []byte(s)); err == nil {
			return d, nil
		}
	}
	return Digest{}, fmt.Errorf("%.80q is %w: give all 64 hex digits", s, ErrNotHash)
}

// A Ref is the start of a digest, as it is printed and typed. It holds only hex
// digits, so it is safe in a path. The zero Ref names nothing.
type Ref struct{ hex string }

const (
	refDigits    = 12 // 48 bits: one chance in 200,000 of a collision among 50,000 blobs
	minRefDigits = 4
)

// ParseRef reads 4 to 64 hex digits, bare or inside a §ref:…§ pointer.
func ParseRef(s string) (Ref, error) {
	digits := strings.TrimPrefix(strings.Trim(strings.ToLower(s), "§ \t\r\n"), "ref:")
	if len(digits) < minRefDigits || len(digits) > 2*len(Digest{}) || strings.Trim(digits, "0123456789abcdef") != "" {
		return Ref{}, fmt.Errorf("%.80q is %w: a ref is the 12 hex digits in a [pleat:…] banner", s, ErrNotHash)
	}
	return Ref{digits}, nil
}

// String returns the hex digits of r.
func (r Ref) String() string { return r.hex }

// IsZero reports whether r names nothing.
func (r Ref) IsZero() bool { return r.hex == "" }

// MarshalText makes a Ref a string in JSON.
func (r Ref) MarshalText() ([]byte, error) { return []byte(r.hex), nil }

// UnmarshalText is [ParseRef] for decoders.
func (r *Ref) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRef(string(text))
	return err
}

// The ways in which a lookup or a put fails, for [errors.Is].
var (
	ErrNotHash   = errors.New("not a hash")
	ErrUnknown   = errors.New("unknown")
	ErrExpired   = errors.New("expired")
	ErrAmbiguous = errors.New("ambiguous")
	ErrDamaged   = errors.New("damaged")
	ErrTooLarge  = errors.New("too large")
)
