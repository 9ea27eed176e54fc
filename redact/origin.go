package redact

import (
	"bytes"
	"hash/maphash"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pleat/pleat/internal/text/filetype"
)

// A line counts as source code in one of four ways. The command prints nothing else. The line is in a hunk of a
// source file's diff. A search has put the name of a source file before it. Or a source file on disk has that very line.

// A hunk follows the diff of a source file. It counts lines, since what comes after a diff may start with a + too.
type hunk struct {
	inFile bool
	left   int // the lines to come, of the old file and of the new
}

const hunkOpener = "@@ -"

// advance moves past a line, and reports whether it is the file's.
func (h *hunk) advance(line []byte) bool {
	switch {
	case !h.inFile || control.all(line) || line[0] == '\\':
	case hasPrefix(line, hunkOpener):
		h.left = 0
		for _, lines := range bytes.SplitN(line, []byte(" "), 4)[1:min(3, bytes.Count(line, []byte(" ")))] {
			_, count, _ := bytes.Cut(lines, []byte(","))
			n, err := strconv.Atoi(string(count))
			if h.left += n; err != nil {
				h.left++
			}
		}
	case h.left > 0 && line[0] == ' ':
		h.left -= 2
	case h.left > 0 && oneOf(line[0], "+-") && !hasPrefix(line, "+++ "):
		h.left--
	default:
		*h = hunk{}
	}
	return h.inFile
}

// opensSourceDiff reports whether the line is the first hunk's header in the diff of a source file.
func (s *scanner) opensSourceDiff() bool {
	if !hasPrefix(s.text, hunkOpener) {
		return false
	}
	signs := []string{"+++ ", "--- "}
	for line := range s.linesBefore(lookBehind) {
		name, isHeader := bytes.CutPrefix(line, []byte(signs[0]))
		name, _, _ = bytes.Cut(name, []byte("\t"))
		if file := string(bytes.Trim(name, `"`)); !isHeader || file != "/dev/null" && !filetype.IsCode(file) {
			return false
		}
		if signs = signs[1:]; len(signs) == 0 {
			return true
		}
	}
	return false
}

// isSearchHit reports whether a search in the command has put the name of a source file before the line.
func (r *run) isSearchHit(line []byte) bool {
	if r == nil || !r.reading().NamesFiles {
		return false
	}
	file, end := searchPrefix(line)
	// Go's log and testing packages write main.go:12: too, and then a space.
	isLog := at(line, end) == ' ' && !blank.has(at(line, end+1)) && at(line, end+1) != '*' && !r.reading().OnlyReads
	return !isLog && filetype.IsCode(string(file))
}

// A standing says why a file's lines are known.
type standing uint8

const (
	// The output mentions the file, as a traceback does, so it may quote it.
	mentioned standing = iota + 1
	// The command reads the file, or a line says that it comes from there.
	shown
)

// These bound what one run reads of source files.
const (
	maxSourceFiles = 2000
	maxSourceBytes = 16 << 20
)

// A library holds the lines of source files, to tell whether a line of output is one of them.
type library struct {
	mu    sync.Mutex
	files map[string]standing
	lines map[uint64]standing // by hash
	seed  maphash.Seed
	bytes int
	// hasCommand is set once the files that the command names are in.
	hasCommand bool
}

func (l *library) add(read func(string) []byte, file string, why standing) {
	if !filetype.IsCode(file) || l.files[file] >= why || len(l.files) >= maxSourceFiles || l.bytes >= maxSourceBytes {
		return
	}
	if l.files == nil {
		l.files, l.lines, l.seed = map[string]standing{}, map[uint64]standing{}, maphash.MakeSeed()
	}
	text := read(file)
	l.files[file], l.bytes = why, l.bytes+len(text)
	for line := range bytes.Lines(text) {
		hash := maphash.Bytes(l.seed, bytes.TrimSpace(line))
		l.lines[hash] = max(l.lines[hash], why)
	}
}

func (l *library) addNamedIn(text []byte, read func(string) []byte, why standing) {
	isSeparator := func(r rune) bool {
		return r < utf8.RuneSelf && !runByte.has(byte(r)) && !oneOf(byte(r), `*@\`) || r == '='
	}
	for file := range bytes.FieldsFuncSeq(text, isSeparator) {
		// The trace of a shell script repeats its lines as they run.
		if dot.some(file) && (why == shown || !filetype.IsShell(string(file))) {
			l.add(read, string(file), why)
		}
	}
}

// standingOf looks up the line without each prefix that ends by position limit.
func (l *library) standingOf(line []byte, limit int) (best standing) {
	line = bytes.TrimRight(line, " \t")
	for i := 0; i <= min(limit, len(line), 2*maxJudged) && l.lines != nil; i++ {
		if !alnum.has(at(line, i-1)) && !blank.has(at(line, i)) {
			best = max(best, l.lines[maphash.Bytes(l.seed, line[i:])])
		}
	}
	return best
}

// quotesSource reports whether a source file on disk has the line, in which s has found secrets.
// It looks for the names of files in the line, and in the last unread bytes before it.
func (s *scanner) quotesSource(secrets []span, unread int) bool {
	r := s.r.run
	if r == nil || r.ReadFile == nil || len(s.text) > lookBehind {
		return false
	}
	l := &r.library
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.hasCommand {
		l.hasCommand = true
		for _, file := range r.reading().Files {
			l.add(r.ReadFile, file, shown)
		}
		// A loop or a script may read a file that the command names.
		why := mentioned
		if r.reading().OnlyReads {
			why = shown
		}
		l.addNamedIn([]byte(strings.Join(r.Command, " ")), r.ReadFile, why)
	}
	if file, _ := searchPrefix(s.text); file != nil {
		l.add(r.ReadFile, string(file), shown)
	}
	if l.standingOf(s.text, secrets[0].start) == shown {
		return true
	}
	for _, secret := range secrets {
		if isSurelyGenerated(s.text[secret.start:secret.end]) {
			return false // nobody asked to see this code
		}
	}
	for line := range s.linesBefore(min(unread, lookBehind)) {
		l.addNamedIn(line, r.ReadFile, mentioned)
	}
	s.readMentions = true
	return l.standingOf(s.text, secrets[0].start) >= mentioned
}
