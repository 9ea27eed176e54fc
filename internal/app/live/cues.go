package live

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A cue is a reason, other than failure, for a reader to want a line at once.
type cue int

const (
	noCue    cue = iota
	progress     // a stage has begun or ended
	ready        // a server takes requests, or a watcher waits
	request      // the command wants something of its user
)

// Phrases are parted by bars, and match whole words in either letter case.
const (
	requestPhrases = "[y/n|(y/n|[yes/no|(yes/no|press enter|press return|press any key|hit enter|enter the code|enter code|one-time code|" +
		"to sign in|to log in|to authenticate|open the following|visit the following|in your browser|password:|password for|passphrase"
	readyPhrases = "listening|ready|serving|running on|running at|started on|started at|server started|server running|server is running|" +
		"available on|available at|startup complete|is up|accept connections|accepting connections|waiting for connections|" +
		"watching|waiting for changes|waiting for file changes|compiled successfully|" +
		"http://localhost|https://localhost|http://127.0.0.1|http://0.0.0.0|http://[::|ctrl+c|ctrl-c|control-c"
	progressPhrases = "started|compiled|built in|rebuilt|build finished|finished|restarting|reloading|connected|shutting down"
)

func cueOf(text string) cue {
	lower := strings.ToLower(strings.TrimSpace(text[:min(len(text), lineBytes)]))
	switch {
	case strings.Contains(lower, " http/"): // a request log quotes addresses
		return noCue
	case strings.HasPrefix(lower, "? "), asks(lower), hasPhrase(lower, requestPhrases):
		return request
	case hasPhrase(lower, readyPhrases):
		return ready
	case hasPhrase(lower, progressPhrases):
		return progress
	}
	return noCue
}

// asks tells a question from a placeholder in SQL.
func asks(text string) bool {
	rest, isQuestion := strings.CutSuffix(text, "?")
	last, _ := utf8.DecodeLastRuneInString(rest)
	return isQuestion && (unicode.IsLetter(last) || strings.ContainsRune(`)]'"`, last))
}

// isQuestion reports whether an unfinished line plainly waits for an answer.
func isQuestion(text string) bool { return strings.Contains(text, "? ") || cueOf(text) == request }

// mayPrompt also takes the way in which most prompts end, as a half-written line may too.
func mayPrompt(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(text))
	return isQuestion(text) || strings.ContainsRune(":>])$#›❯", last)
}

func hasPhrase(lower, phrases string) bool {
	for phrase := range strings.SplitSeq(phrases, "|") {
		for from := 0; ; {
			at := strings.Index(lower[from:], phrase)
			if at < 0 {
				break
			}
			start, end := from+at, from+at+len(phrase)
			startsWord := start == 0 || !isLetter(phrase[0]) || !joinsWord(lower[start-1])
			endsWord := end == len(lower) || !isLetter(phrase[len(phrase)-1]) || !isLetter(lower[end]) && lower[end] != '_'
			if startsWord && endsWord {
				return true
			}
			from = end
		}
	}
	return false
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }

// joinsWord takes in the punctuation of paths and names: /ready and is_ready say nothing.
func joinsWord(c byte) bool { return isLetter(c) || c == '/' || c == '_' || c == '-' }
