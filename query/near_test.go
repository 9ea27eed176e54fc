package query

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/testkit/fakemodel"
)

func TestRefIsAnsweredInOneCall(t *testing.T) {
	store := cas.Open(t.TempDir(), cas.Limits{})
	digest, err := store.Put([]byte("fetching sources\nfed the walrus\nlinking the program\n"))
	if err != nil {
		t.Fatal(err)
	}
	ask := func(vectors *index.WordVectors) string {
		answers, err := AskRef(store, store.Ref(digest).String(), "is there a pinniped", AskOptions{WordVectors: vectors})
		if err != nil {
			t.Fatal(err)
		}
		return answers.Text
	}
	vectors := index.OpenWordVectors(fakemodel.New("walrus pinniped").Table(t))
	if got := ask(vectors); !strings.HasPrefix(got, nearHeading+"2:fed the walrus\n") {
		t.Errorf("got %q", got)
	}
	absent := index.OpenWordVectors(filepath.Join(t.TempDir(), "absent"))
	if got := ask(absent); got != ask(nil) || strings.Contains(got, "walrus") || absent.Err() == nil {
		t.Errorf("without its file, the model gives %q and %v", got, absent.Err())
	}
}
