package index

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pleat/pleat/cas"
)

// A countingModel knows one meaning, and fails once it has embedded limit lines.
type countingModel struct {
	id           string
	lines, limit int
}

func (m *countingModel) ID() string { return m.id }

func (m *countingModel) EmbedLines(ctx context.Context, texts []string) ([][]float32, error) {
	if m.limit > 0 && m.lines >= m.limit {
		return nil, context.DeadlineExceeded
	}
	m.lines += len(texts)
	return m.EmbedQuestions(ctx, texts)
}

func (*countingModel) EmbedQuestions(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		if strings.Contains(text, "walrus") || strings.Contains(text, "pinniped") {
			vectors = append(vectors, []float32{1, 0})
		} else {
			vectors = append(vectors, []float32{0, 1})
		}
	}
	return vectors, nil
}

const suiteWordings = 101

// suiteRun has the same wordings whatever its number.
func suiteRun(number int) string {
	text := "fed the walrus\n"
	for i := range 1000 {
		text += fmt.Sprintf("checked area%c%c in %d ms\n", 'a'+i%10, 'a'+i/10%10, number+i)
	}
	return text
}

func TestVectorsAreCachedByContentAndModel(t *testing.T) {
	store := cas.Open(t.TempDir(), cas.Limits{})
	for run, step := range []struct {
		model string
		want  int
	}{{"a", suiteWordings}, {"a", 0}, {"b", suiteWordings}} {
		model, x := &countingModel{id: step.model}, stored(t, store, suiteRun(run))
		if bestLine(x, "pinniped") != 0 {
			t.Error("words alone find the line")
		}
		err := x.Embed(t.Context(), model, EmbedOptions{Questions: []string{"pinniped"}})
		if err != nil || model.lines != step.want || bestLine(x, "pinniped") != 1 {
			t.Errorf("run %d embedded %d lines, want %d; %v", run, model.lines, step.want, err)
		}
	}
}

func TestEmbeddingGoesOnWhereItStopped(t *testing.T) {
	store := cas.Open(t.TempDir(), cas.Limits{})
	model := &countingModel{limit: 1}
	x := stored(t, store, suiteRun(0))
	if err := x.Embed(t.Context(), model, EmbedOptions{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	model.limit = 0
	if err := x.Embed(t.Context(), model, EmbedOptions{}); err != nil || model.lines != suiteWordings {
		t.Errorf("embedded %d lines in all; %v", model.lines, err)
	}
	file := filepath.Join(store.DerivedDir(x.digest), x.vectorFile("").name)
	if err := os.Truncate(file, 100); err != nil {
		t.Fatal(err)
	}
	if err := x.Embed(t.Context(), model, EmbedOptions{}); err != nil || model.lines != 2*suiteWordings {
		t.Errorf("after damage, embedded %d lines in all; %v", model.lines, err)
	}
}
