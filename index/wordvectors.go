package index

import (
	"sync"

	"github.com/pleat/pleat/internal/ask/words"
)

// WordVectors let a question find lines that say the same in other words. They
// are safe for concurrent use, and nil stands for none.
type WordVectors struct {
	path string

	mu    sync.Mutex
	table *words.Table
	err   error
}

// OpenWordVectors returns the vectors in a file that "pleat model pull" wrote;
// "pleat model ls" gives its path. The file is read when a question first needs
// it. If that fails, questions are answered by full text, and Err says why.
func OpenWordVectors(path string) *WordVectors { return &WordVectors{path: path} }

// Err returns why the vectors could not be read, if a question has needed them.
func (v *WordVectors) Err() error {
	if v == nil {
		return nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.err
}

// read returns the table, or nil.
func (v *WordVectors) read() *words.Table {
	if v == nil {
		return nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.table == nil && v.err == nil {
		v.table, v.err = words.ReadFile(v.path)
	}
	return v.table
}
