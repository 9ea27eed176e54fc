package expand

import (
	"context"
	"errors"

	"github.com/pleat/pleat/query"
)

// A SearchRequest asks a question of the whole stash.
type SearchRequest struct {
	Question string `json:"question"`
	// Limit is the most blobs to list; 5 by default.
	Limit  int          `json:"limit,omitempty"`
	Budget query.Tokens `json:"budget,omitempty"`
}

// A DiffRequest compares the failures of two refs.
type DiffRequest struct {
	Old    string       `json:"old"`
	New    string       `json:"new"`
	Budget query.Tokens `json:"budget,omitempty"`
}

// Search finds the blobs that answer a question, this project's first.
func (s Service) Search(context.Context, SearchRequest) (Reply, error) {
	return Reply{}, errors.ErrUnsupported
}

// Diff lists the failures that are new, gone and still there.
func (s Service) Diff(context.Context, DiffRequest) (Reply, error) {
	return Reply{}, errors.ErrUnsupported
}

func (e *expansion) jq(context.Context) error { return errors.ErrUnsupported }
