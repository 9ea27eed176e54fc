package cas_test

import (
	"fmt"
	"os"
	"time"

	"github.com/pleat/pleat/cas"
)

func Example() {
	dir, _ := os.MkdirTemp("", "stash")
	defer func() { _ = os.RemoveAll(dir) }()
	store := cas.Open(dir, cas.Limits{TTL: 7 * 24 * time.Hour, MaxDirBytes: 2 << 30})

	digest, _ := store.Put([]byte("hello\n"))
	ref := store.Ref(digest)

	// Later, in any process:
	digest, _ = store.Resolve(ref)
	data, _ := store.Get(digest)
	fmt.Printf("%s %s", ref, data)
	// Output: 8e4c7c1b99db hello
}
