package rank_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pleat/pleat/cas"
	"github.com/pleat/pleat/index"
	"github.com/pleat/pleat/internal/app/expand"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/settings"
	"github.com/pleat/pleat/internal/ask/words"
	"github.com/pleat/pleat/internal/rank"
	"github.com/pleat/pleat/internal/testkit/fakemodel"
	"github.com/pleat/pleat/query"
)

// A claim is something that one weight brings about.
type claim struct {
	weight *rank.Weight
	holds  func() bool
}

// checkClaims fails when a term is deleted from a ranking, or a weight is added without a claim.
func checkClaims(t *testing.T, weights map[string]*rank.Weight, claims ...claim) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		own := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return c.weight != weights[name] })
		if len(own) == 0 {
			t.Errorf("nothing shows what %s is for", name)
		}
		for i, c := range own {
			with := c.holds()
			restore := c.weight.Off()
			without := c.holds()
			if restore(); !with || without {
				t.Errorf("claim %d of %s is %t with it, and %t without it", i+1, name, with, without)
			}
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// wordings returns count lines, each of format with a word of its own.
func wordings(format string, count int) string {
	var made []string
	for n := range count {
		made = append(made, fmt.Sprintf(format, fmt.Sprintf("x%c%c", 'a'+n/26, 'a'+n%26)))
	}
	return strings.Join(made, "\n")
}

// An asking is one question about one output.
type asking struct {
	question, text string
	options        query.AskOptions
	embedder       index.Embedder
}

// ask lays the parts of an output so far apart that none lends its words to another.
func ask(question string, parts ...string) asking {
	gap := strings.Repeat("\nidle", 70) + "\n"
	return asking{question: question, text: wordings("%s", 60) + gap + strings.Join(parts, gap) + gap}
}

func (a asking) index() *index.Index {
	x := must(index.New([]byte(a.text)))
	if a.embedder != nil {
		if err := x.Embed(context.Background(), a.embedder, index.EmbedOptions{Questions: []string{a.question}}); err != nil {
			panic(err)
		}
	}
	return x
}

func (a asking) result() index.Result {
	return must(a.index().SearchWith(a.options.WordVectors, a.question))
}

// ranks claims that the line with better scores more than the one with worse: among the near lines, if there are word vectors.
func (a asking) ranks(better, worse string) func() bool {
	return func() bool {
		result := a.result()
		if a.options.WordVectors != nil {
			result.Hits = result.Near.Hits
		}
		score := func(part string) float64 {
			above, _, _ := strings.Cut(a.text, part)
			line := 1 + strings.Count(above, "\n")
			if at := slices.IndexFunc(result.Hits, func(hit index.Hit) bool { return hit.Line == line }); at >= 0 {
				return result.Hits[at].Score
			}
			return 0
		}
		return score(better) > score(worse)
	}
}

// replies claims that the reply has one text, and lacks the others.
func (a asking) replies(with string, without ...string) func() bool {
	return func() bool {
		reply := must(query.New([]byte(a.text)).Ask(a.index(), []string{a.question}, a.options)).Text
		return strings.Contains(reply, with) && !slices.ContainsFunc(without, func(text string) bool { return strings.Contains(reply, text) })
	}
}

const (
	notFound = "nothing relevant"
	chatter  = " alpha bravo delta echo golf hotel india kilo lima mike oscar papa romeo tango"
)

func TestEachWeightOfAQuestionMatters(t *testing.T) {
	checkClaims(t, rank.OfQuestions(), append(claimsOfFullText(), claimsOfWordVectors(t)...)...)
}

func claimsOfFullText() []claim {
	section := func(title string) string { return title + ":\n" + wordings("  "+title[len(title)-1:]+"%s", 40) }
	sections := ask("walrus", section("walrus pen"), section("walrus pool"))
	return []claim{
		{&rank.VagueWord, ask("which walrus was used", "cache used", "walrus fed").ranks("walrus fed", "cache used")},
		{&rank.Synonym, ask("how much RAM", "memory is low").replies("memory is low")},
		{&rank.FromAbove, ask("walrus gate", "gate shut", "walrus\ngate open").ranks("gate open", "gate shut")},
		{&rank.AboveDecay, ask("walrus gate", "gate shut", "walrus\nidle\ngate open").ranks("gate open", "gate shut")},
		{&rank.LongLine, ask("walrus", "walrus"+chatter, "walrus fed").ranks("walrus fed", chatter)},
		{&rank.AskedShape, ask("which version is walrus", "walrus is here", "walrus is 1.2.3").ranks("1.2.3", "here")},
		{&rank.Repeat, ask("walrus", "walrus fed 1", "walrus fed 2", "walrus slept").ranks("slept", "fed 2")},
		{&rank.SameWords, ask("walrus otter", "walrus fed", "walrus slept", "otter swam", "otter dived").ranks("swam", "slept")},
		{&rank.BareWords, ask("why did it fail", "option fail_fast is on", "panic: no disk").ranks("no disk", "fail_fast")},
		{&rank.SubjectWord, ask("did walrus and otter fail", "walrus met otter", "Process exited with code 3").ranks("walrus met", "code 3")},
		{&rank.Agreement, ask("why did walrus fail", "error: no disk", "error: walrus is gone").ranks("walrus", "no disk")},
		{&rank.LeastShare, ask("is the nightly walrus driver signed", "archive signed").replies(notFound)},
		{&rank.IdleWord, ask("which walrus driver log was used last", "walrus fed").replies("walrus fed", notFound)},
		{&rank.LeastScore, ask("walrus", "walrus fed\n"+wordings("then %s", 7)).replies("then xaa", "then xag")},
		{&rank.Block, sections.replies("nxah")},
		{&rank.BlockDecay, sections.replies("lxaa", "lxbn")},
		{&rank.BestBlockDecay, sections.replies("nxaz", "nxbn")},
	}
}

func claimsOfWordVectors(t *testing.T) []claim {
	path := fakemodel.New("walrus pinniped", "otter weasel", "heron egret", "##es").Table(t)
	near := func(question string, parts ...string) asking {
		a := ask(question, parts...)
		a.options.WordVectors = index.OpenWordVectors(path)
		return a
	}
	crowded := near("is the gate by the pinniped", wordings("gate %s is shut", 12), "walrus fed")
	crowded.options.Budget = 90
	return []claim{
		{&rank.EnoughOfQuestion, near("is the gate by the pinniped", "gate shut", "walrus fed").replies("walrus fed")},
		{&rank.PiecedWord, func() bool { v := must(words.ReadFile(path)).Vector("walruses", nil); return v.Dot(v) < 0.99 }},
		{&rank.NearSynonym, near("how much RAM", "memory is low").ranks("memory is low", "xaa")},
		{&rank.NearLongLine, near("pinniped", "walrus"+chatter, "walrus fed").ranks("walrus fed", chatter)},
		{&rank.NearRoutine, near("pinniped", wordings("fed %s", 20), "walrus fed", "walrus slept").ranks("slept", "walrus fed")},
		{&rank.NearNeighbour, near("pinniped weasel", "walrus slept", "walrus fed\notter swam").ranks("fed", "slept")},
		{&rank.NearSameWords, near("pinniped weasel", "walrus fed", "walrus slept", "otter swam", "otter dived").ranks("swam", "slept")},
		{&rank.AskedShape, near("which version is pinniped", "walrus is here", "walrus is 1.2.3").ranks("1.2.3", "here")},
		{&rank.LeastNear, near("pinniped weasel egret", "walrus otter heron", "walrus fed\ngate shut").replies("heron", "gate shut")},
		{&rank.FoundWords, func() bool { return near("walrus driver", "walrus fed").result().Near.Relevant }},
		{&rank.ChanceEvidence, near("is the nightly pinniped driver signed", "walrus fed").replies(notFound)},
		{&rank.LargeVocabulary, near("pinniped", "walrus fed").replies("walrus fed", notFound)},
		{&rank.NearShare, crowded.replies("walrus fed")},
	}
}

// A compass embeds a line at the cosine to every question that one of its words has, or else at 0.
type compass map[string]float64

func (compass) ID() string { return "compass" }

func (compass) EmbedQuestions(_ context.Context, texts []string) ([][]float32, error) {
	return slices.Repeat([][]float32{{1, 0}}, len(texts)), nil
}

func (c compass) EmbedLines(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		var cosine float64
		for word := range strings.FieldsSeq(text) {
			cosine += c[word]
		}
		vectors = append(vectors, []float32{float32(cosine), float32(math.Sqrt(1 - cosine*cosine))})
	}
	return vectors, nil
}

func TestEachWeightOfEmbeddingsMatters(t *testing.T) {
	embedded := func(walrus float64, question string, parts ...string) asking {
		a := ask(question, parts...)
		a.embedder = compass{"walrus": walrus}
		return a
	}
	checkClaims(t, rank.OfEmbeddings(),
		claim{&rank.MeaningToAnswer, embedded(0.27, "pinniped", "walrus fed").replies(notFound + " for sure")},
		claim{&rank.MeaningToGuess, embedded(0.1, "pinniped", "walrus fed").replies(notFound, "walrus fed")},
		claim{&rank.MeaningDecay, embedded(0.9, "pinniped", wordings("walrus %s", 40)).replies("walrus xaa", "walrus xbn")},
		claim{&rank.MeaningBesideExact, embedded(0.9, "gate 77", "gate 77 shut", "walrus fed").ranks("77", "walrus")},
		claim{&rank.MeaningBesideWords, embedded(0.9, "gate", "gate shut", "walrus fed").ranks("gate", "walrus")},
	)
}

// A run is what a command printed, and its exit status.
type run struct {
	command, output string
	exit            int
}

// lists claims that a search lists these commands. Among equals, the later run comes first.
func lists(t *testing.T, question, commands string, runs ...run) func() bool {
	service := expand.Service{Pipeline: pipeline.New(&settings.Settings{StashDir: t.TempDir(), SearchTimeout: time.Hour})}
	store := service.Stash.Stores()[0]
	for i, r := range runs {
		digest, used := must(store.Put([]byte(r.output))), time.Now().Add(time.Duration(i-len(runs))*time.Minute)
		if err := errors.Join(store.Record(digest, cas.Run{Command: []string{r.command}, Exit: &r.exit}), os.Chtimes(store.Path(digest), used, used)); err != nil {
			t.Fatal(err)
		}
	}
	return func() bool {
		var listed []string
		for _, hit := range must(service.Search(t.Context(), expand.SearchRequest{Question: question})).Hits {
			listed = append(listed, hit.Run.Command...)
		}
		return strings.Join(listed, " ") == commands
	}
}

func TestEachWeightOfASearchMatters(t *testing.T) {
	checkClaims(t, rank.OfSearch(),
		claim{&rank.BlobSynonym, lists(t, "how much RAM", "free", run{"free", "memory is low", 0})},
		claim{&rank.ElsewhereInBlob, lists(t, "walrus otter", "both pool pen", run{"both", "walrus fed\notter swam", 0}, run{"pen", "walrus slept", 0}, run{"pool", "otter dived", 0})},
		claim{&rank.FailedBlob, lists(t, "did walrus go wrong", "bad good", run{"bad", "walrus fed\nSegmentation fault (core dumped)", 1}, run{"good", "walrus slept", 1})},
		claim{&rank.NamedCommand, lists(t, "walrus in zoo", "zoo farm", run{"zoo", "walrus fed", 0}, run{"farm", "walrus slept", 0})},
		claim{&rank.PassedRun, lists(t, "what failed", "bad", run{"bad", "error: walrus", 1}, run{"good", "error: otter", 0})},
		claim{&rank.LeastBlob, lists(t, "walrus otter", "both", run{"both", "walrus met otter", 0}, run{"one", "walrus slept", 0})},
	)
}
