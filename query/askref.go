package query

import (
	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/index"
)

// AskRef answers a prompt, which may hold several questions, about the blob
// that ref names in store. It builds the blob's index if it has to.
func AskRef(store *cas.Store, ref, prompt string, options AskOptions) (Answers, error) {
	questions, err := Questions(prompt)
	if err != nil {
		return Answers{}, err
	}
	parsed, err := cas.ParseRef(ref)
	if err != nil {
		return Answers{}, err
	}
	digest, err := store.Resolve(parsed)
	if err != nil {
		return Answers{}, err
	}
	data, err := store.Get(digest)
	if err != nil {
		return Answers{}, err
	}
	return askBlob(index.Blob{Store: store, Digest: digest}, data, questions, options)
}

func askBlob(blob index.Blob, data []byte, questions []string, options AskOptions) (Answers, error) {
	x, err := index.Open(blob.Store, blob.Digest, data)
	if err != nil {
		return Answers{}, err
	}
	defer func() { _ = x.Close() }()
	return New(data).Ask(x, questions, options)
}
