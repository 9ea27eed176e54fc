package scan

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/text/lines"
)

// Changes are how the failures of two runs differ.
type Changes struct {
	// New are failures of the later run. Gone and NotRun are of the earlier one: the later
	// run no longer has them, and either passed them or never came to them.
	New, Gone, NotRun []*Failure
	Still             []Survivor
	// Stopped is set when a new error or crash may have kept tests from running.
	Stopped bool
}

// A Survivor is a failure of both runs.
type Survivor struct {
	Was, Is *Failure
	// Changed is set when it has other values or another message now.
	Changed bool
}

// Compare pairs the failures of two runs, whatever their order, timings, addresses and line numbers.
func Compare(before, after *Report) (c Changes) {
	olds, news := before.fingerprints(), after.fingerprints()
	// A run that was cut short names no package.
	scoped := func(p fingerprint) bool { return p[0] != "" }
	useScope := slices.ContainsFunc(olds, scoped) && slices.ContainsFunc(news, scoped)
	partner, taken := map[int]int{}, map[int]bool{}
	// Those that say the very same pair up first.
	for parts := len(fingerprint{}); parts >= 2; parts-- {
		key := func(p fingerprint) (key fingerprint) {
			if copy(key[:parts], p[:]); !useScope {
				key[0] = ""
			}
			return key
		}
		waiting := map[fingerprint][]int{}
		for i, p := range olds {
			if !taken[i] {
				waiting[key(p)] = append(waiting[key(p)], i)
			}
		}
		for i, p := range news {
			if _, paired := partner[i]; !paired && len(waiting[key(p)]) > 0 {
				partner[i], waiting[key(p)] = waiting[key(p)][0], waiting[key(p)][1:]
				taken[partner[i]] = true
			}
		}
	}
	for i, f := range after.Failures {
		if old, paired := partner[i]; paired {
			c.Still = append(c.Still, Survivor{before.Failures[old], f, !sameWording(olds[old][2], news[i][2])})
		} else {
			c.New, c.Stopped = append(c.New, f), c.Stopped || f.Kind != Test || strings.HasPrefix(f.Text, "panic: ")
		}
	}
	reach := newReach(before, after, c.Stopped)
	for i, f := range before.Failures {
		switch {
		case taken[i]:
		case reach.covers(f):
			c.Gone = append(c.Gone, f)
		default:
			c.NotRun = append(c.NotRun, f)
		}
	}
	return c
}

// A fingerprint is a failure's scope, its identity, what it says, and the code that it quotes.
// The first two are the same in any run; an edit may change the others without fixing it.
type fingerprint [4]string

func (r *Report) fingerprints() []fingerprint {
	prints := make([]fingerprint, len(r.Failures))
	for i, f := range r.Failures {
		if f.Kind == Test {
			prints[i] = fingerprint{f.Scope, strings.Join(nameWords(lines.Steady(f.Name)), " "), r.Values(f)}
		} else {
			_, source, _ := strings.Cut(r.Doc.Text(min(f.Message+1, f.Body.Last)), " | ")
			prints[i] = fingerprint{"", f.file + " " + strings.Map(dropDigits, lines.Steady(f.Text)), lines.Steady(f.Text), source}
		}
	}
	return prints
}

// sameWording allows for a run that printed fewer lines of a message, or cut it short.
func sameWording(a, b string) bool {
	within := func(part, whole string) bool {
		if start, cut := strings.CutSuffix(part, "..."); cut || part == "" {
			return strings.Contains(whole, start)
		}
		return strings.Contains("\n"+whole+"\n", "\n"+part+"\n")
	}
	return within(a, b) || within(b, a)
}
