package formats

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pleat/pleat/internal/scan/kinds"
	"github.com/pleat/pleat/internal/text/lines"
	"github.com/pleat/pleat/internal/text/render"
	"github.com/pleat/pleat/internal/text/tokens"
)

// logText handles what a running program prints: log lines, the steps of an
// install and stack traces, in any mix. It leaves the ranking to the fold.
func logText(in Input) (Result, bool) {
	frames := 0
	for n := 1; n <= in.Doc.Len(); n++ {
		if in.Kinds.Kind(n).IsFrame() {
			frames++
		}
	}
	var result Result
	most := 0
	add := func(name string, omitted []render.Omission) {
		omitted = render.Without(omitted, render.Spans(result.Omitted))
		count := 0
		for _, o := range omitted {
			count += o.Len()
		}
		if count > most {
			result.Name, most = name, count
		}
		result.Omitted = append(result.Omitted, omitted...)
	}
	if frames >= minRun {
		add("stack-trace", likeGoroutines(in))
		add("stack-trace", libraryFrames(in, in.Doc.All()))
	}
	if in.looksLikeInstall() {
		add("install", installSteps(in))
	}
	add("progress", progress(in))
	result.Routine = result.Name != "stack-trace" && most*2 > in.Doc.Len() || result.Name == "install" || in.overwritesItself()
	// Similar lines may differ in what was measured, so they only go where something must.
	const often, veryOften = 5, 20
	switch isLarge := in.size.Tokens > smallLog; {
	case (in.oversized() || in.Terse || in.Failed) && (in.looksLikeLog() || isLarge && in.isMonotonous()):
		add("log", repeats(in, often))
	case in.Failed && isLarge:
		add("log", repeats(in, veryOften))
	}
	if in.Failed && in.size.Tokens > smallLog {
		add("log", libraryFiles(in))
	}
	return result, most > 0 || result.Routine
}

// libraryFiles omits the lines that only name a file of a runtime or dependency, as it is loaded.
func libraryFiles(in Input) (omitted []render.Omission) {
	for n, text := range in.Doc.Lines(in.Doc.All()) {
		if in.Kinds.Kind(n) == kinds.Plain && strings.ContainsAny(text, `/\`) && strings.Count(strings.TrimSpace(text), " ") <= 1 && kinds.IsLibrary(text) && !in.leadsToFailure(n) {
			omitted = render.Extend(omitted, n, "library files")
		}
	}
	return longRuns(omitted)
}

// smallLog is a size at which thinning saves less than the doubt that it raises; a guess.
const smallLog tokens.Count = 1000

// minRun is the fewest lines that are worth a marker.
const minRun = 3

func longRuns(omitted []render.Omission) []render.Omission {
	return slices.DeleteFunc(omitted, func(o render.Omission) bool { return o.Len() < minRun })
}

// looksLikeLog reports whether many lines start with a time or a level.
func (in Input) looksLikeLog() bool {
	numbers, texts := in.sample(48)
	entries, others := 0, 0
	for i, text := range texts {
		switch kind := in.Kinds.Kind(numbers[i]); {
		case isLogEntry(text):
			entries++
		case !kind.IsFrame():
			others++
		}
	}
	return entries > others
}

func isLogEntry(text string) bool {
	const prefix = 64
	start := text[:min(len(text), prefix)]
	// In ls -l and the like, the time comes after other columns.
	if hasTimeOrDate(start[:min(len(start), 26)]) && !lines.StartsWithAny(start, "-r", "dr", "lr") || strings.Contains(text, ` HTTP/`) && hasTimeOrDate(start) {
		return true
	}
	words := strings.FieldsFunc(start, func(r rune) bool { return strings.ContainsRune(" \t[]:|=", r) })
	return slices.ContainsFunc(words[:min(len(words), 3)], func(word string) bool {
		return slices.Contains([]string{"TRACE", "DEBUG", "INFO", "NOTICE", "WARN", "WARNING", "DBG", "INF", "WRN", "level"}, word) ||
			word == words[0] && (word == "info" || word == "debug")
	})
}

// hasTimeOrDate finds 12:34:56 or 2025-01-31.
func hasTimeOrDate(text string) bool {
	for i := 2; i+5 < len(text); i++ {
		if c := text[i]; (c == ':' || c == '-') && text[i+3] == c &&
			lines.IsDigit(text[i-2]) && lines.IsDigit(text[i-1]) && lines.IsDigit(text[i+1]) && lines.IsDigit(text[i+2]) && lines.IsDigit(text[i+4]) && lines.IsDigit(text[i+5]) {
			return true
		}
	}
	return false
}

// isMonotonous reports whether most lines are a few sentences or a progress bar,
// printed over and over. Bare numbers, paths and matches are a listing instead.
func (in Input) isMonotonous() bool {
	const often = 30
	if in.Whole || in.isFile() && !in.hasExtension("", ".log", ".out", ".err") {
		return false
	}
	numbers, texts := in.sample(48)
	repeated := 0
	for i, text := range texts {
		template := lines.TemplateOf(in.Doc.Text(numbers[i]))
		if kind := in.Kinds.Kind(numbers[i]); isMessage(text) && kind != kinds.Pass && !kind.IsFailure() && in.Kinds.Repeats(template) >= often {
			repeated++
		}
	}
	return repeated*10 >= len(texts)*7
}

// isMessage wants two plain words or a percentage, and no path or permissions in front.
func isMessage(text string) bool {
	fields := strings.Fields(text)
	if len(fields) < 2 || strings.Count(fields[0], ":") > 1 || lines.StartsWithAny(fields[0], "-r", "drw") ||
		strings.ContainsAny(fields[0], `/\`) && !strings.HasPrefix(fields[0], "[") {
		return false
	}
	words := 0
	for _, field := range fields {
		if word := strings.TrimRight(field, ":,.…"); len(word) > 1 && strings.TrimFunc(word, unicode.IsLetter) == "" {
			words++
		}
	}
	return words >= 2 || strings.Contains(text, "%")
}

// repeats omits the lines whose wording has been shown already. What is rare
// stays, and so do both ends, the line before each failure and the last of a series.
func repeats(in Input, often int) []render.Omission {
	const ends, firstRound = 2, 16
	routine := 0
	var omitted []render.Omission
	shown := map[lines.Template]int{}
	// Bytes that may stay. Past them the output is folded whatever happens, and the fold finds rare lines itself.
	room := 4 * min(in.Limit.Bytes, 4*int(in.Limit.Tokens))
	for n, text := range in.Doc.Lines(in.Doc.All()) {
		kind := in.Kinds.Kind(n)
		if kind.IsFrame() {
			continue
		}
		template := lines.TemplateOf(text)
		wording, examples, label := template+statusOf(text), 1, "similar lines"
		if kind >= kinds.Warning || wording-template >= 500 {
			examples, label = 5, "similar warnings"
		}
		count := shown[wording]
		if count == 0 && in.Failed && kind < kinds.Warning && examples == 1 && in.Kinds.Repeats(template) >= often {
			// A trace of a loop has many routine wordings, of which the first round is enough.
			if routine++; routine > firstRound {
				count = examples
			}
		}
		beforeFailure := in.Kinds.Kind(n + 1).IsFailure()
		if count >= examples && n > ends && n <= in.Doc.Len()-ends && !kind.IsFailure() && !beforeFailure && kind != kinds.Detail &&
			lines.Indent(text) < 2 && (count > examples || in.Kinds.Repeats(template) >= often) {
			if omitted = render.Extend(omitted, n, label); count == examples {
				shown[wording]++
			}
			continue
		}
		if count < examples {
			shown[wording]++
		}
		if room -= len(text) + 1; room < 0 {
			return nil
		}
	}
	return longRuns(sparingLastState(in, omitted))
}

// sparingLastState shows the last line of each wording that fills a whole omission: it says how far the series got.
func sparingLastState(in Input, omitted []render.Omission) []render.Omission {
	seen := map[lines.Template]bool{}
	for i, o := range slices.Backward(omitted) {
		last := lines.TemplateOf(in.Doc.Text(o.Last))
		goesOn := seen[last] || last == lines.TemplateOf(in.Doc.Text(o.Last+1))
		if seen[last] = true; !goesOn && o.Len() > minRun && last == lines.TemplateOf(in.Doc.Text(o.Last-1)) {
			omitted[i].Last, omitted[i].Count = o.Last-1, o.Count-1
		}
	}
	return omitted
}

// statusOf returns the HTTP status in a line, or 0. It is a number that changes the meaning.
func statusOf(text string) lines.Template {
	for _, lead := range [...]string{`" `, "status=", "status ", " /"} {
		_, rest, _ := strings.Cut(text, lead)
		if lead == " /" { // GET /path 200, or GET /path -> 200
			_, rest, _ = strings.Cut(rest, " ")
			rest = strings.TrimLeft(rest, "-=>→ ")
		}
		if len(rest) >= 3 && rest[0] >= '1' && rest[0] <= '5' && lines.IsDigit(rest[1]) && lines.IsDigit(rest[2]) && (len(rest) == 3 || !lines.IsDigit(rest[3])) {
			return lines.Template(rest[0]-'0')*100 + lines.Template(rest[1]-'0')*10 + lines.Template(rest[2]-'0')
		}
	}
	return 0
}
