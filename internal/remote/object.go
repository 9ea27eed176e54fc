package remote

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/zstd"

	"github.com/pleat/pleat/cas"
)

// A remote holds two kinds of object, both directly under PREFIX/v1/:
//
//	DIGEST.zst    a skippable zstd frame with a header in JSON, then the blob in zstd
//	DIGEST.moved  the digest of the blob that stands in for this one, and a newline
//
// The header is inside the object so that it arrives and expires with the blob,
// and in a skippable frame so that zstd -d still gives the exact blob.
const (
	formatVersion = "v1"
	blobSuffix    = ".zst"
	movedSuffix   = ".moved"
)

// An object names a blob or a redirect.
type object struct {
	digest cas.Digest
	suffix string
}

func (o object) name() string { return o.digest.String() + o.suffix }

// parseObject is false for a name that pleat did not write.
func parseObject(name string) (object, bool) {
	digits, _, _ := strings.Cut(name, ".")
	d, err := cas.ParseDigest(digits)
	o := object{d, name[len(digits):]}
	return o, err == nil && o.name() == name && (o.suffix == blobSuffix || o.suffix == movedSuffix)
}

type header struct {
	Run cas.Run `json:"run,omitzero"`
}

const (
	maxHeaderBytes = 256 << 10
	// maxWindowBytes bounds a decoder's memory. It is eight times what encode asks for.
	maxWindowBytes = 64 << 20
)

// maxObjectBytes allows for a blob that does not compress.
func maxObjectBytes(maxBlobBytes int64) int64 {
	return maxBlobBytes + maxBlobBytes/100 + 2*maxHeaderBytes
}

func encode(data []byte, run cas.Run) ([]byte, error) {
	text, err := json.Marshal(header{run})
	if err == nil && len(text) > maxHeaderBytes {
		run.Command, run.File = nil, ""
		text, err = json.Marshal(header{run})
	}
	if err != nil {
		return nil, err
	}
	frame, err := (&zstd.Header{Skippable: true, SkippableSize: uint32(len(text))}).AppendTo(nil)
	if err != nil {
		return nil, err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(data, append(frame, text...)), nil
}

var errNotZstd = errors.New("it cannot be decompressed")

func tooLarge(limit int64) error {
	return fmt.Errorf("%w for the limit of %s; raise PLEAT_MAX_BLOB_BYTES to fetch it", cas.ErrTooLarge, humanize.Bytes(uint64(limit)))
}

// headBytes is as much of an object as its header can take.
const headBytes = 8 + maxHeaderBytes

// decodeRun reads the header at the start of an object. That only labels the
// blob, so a bad one costs no more than the label.
func decodeRun(encoded []byte) cas.Run {
	var frame zstd.Header
	var h header
	rest, err := frame.DecodeAndStrip(encoded)
	if err != nil || !frame.Skippable || int64(frame.SkippableSize) > int64(min(len(rest), maxHeaderBytes)) ||
		json.Unmarshal(rest[:frame.SkippableSize], &h) != nil {
		return cas.Run{}
	}
	return h.Run
}

// decode stops as soon as the blob passes limit, whatever size its frames claim.
func decode(encoded []byte, limit int64) (data []byte, run cas.Run, err error) {
	run = decodeRun(encoded)
	decoder, err := zstd.NewReader(bytes.NewReader(encoded), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
	if err != nil {
		return nil, run, err
	}
	defer decoder.Close()
	switch data, err = io.ReadAll(io.LimitReader(decoder, limit+1)); {
	case int64(len(data)) > limit:
		return nil, run, tooLarge(limit)
	case err != nil:
		return nil, run, errNotZstd
	}
	return data, run, nil
}
