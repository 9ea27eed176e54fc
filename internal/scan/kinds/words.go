package kinds

import (
	"iter"
	"math/bits"
	"strings"
	"sync"
)

// A role is what a keyword may mean. Its neighbours in the line decide.
type role uint8

const (
	noRole    role = iota
	errorWord      // leads a message: "error: …"
	failWord       // gives a verdict: "FAIL"
	errorType      // ends a type's name: ValueError
	troubleWord
	detailWord
	warningWord
	exitWord
	passWord
	negation // trouble before the right word: "not found"
)

var keywords = map[role]string{
	errorWord: "error errors err fatal panic panicked exception traceback critical severe " +
		"erreur fehler errore erro fout",
	failWord: "fail failed failure failures failing fehlgeschlagen fallito falhou mislukt",
	troubleWord: "cannot unable denied refused rejected forbidden unauthorized timeout timed " +
		"missing invalid undefined unrecognized unrecognised unresolved unexpected unhandled uncaught unreachable " +
		"killed aborted aborting crashed segmentation segfault sigsegv sigabrt sigkill oomkilled " +
		"deadlock overflow conflict mismatch corrupt corrupted exceeded violation assertion " +
		"enoent eacces eaddrinuse econnrefused econnreset etimedout enospc couldn race",
	detailWord:  "expected received actual want wanted got",
	warningWord: "warning warn deprecated",
	exitWord:    "exit exited exiting",
	passWord:    "passed skipped xfail xpass pass",
	negation:    "not no out",
}

// foreignWords mean error or failure in scripts that the word scan does not split.
var foreignWords = [...]string{
	"错误", "錯誤", "失败", "失敗", "异常", "エラー", "오류", "실패",
	"шибк", "ШИБК", "Сбой", "échec", "Échec", "ÉCHEC", "échoué", "Błąd", "błąd", "falló",
}

// A wordKey packs the last eight letters of a word, in lower case, the last highest.
type wordKey uint64

func keyOf(word string) wordKey { return keyAt(word, 0, len(word)) }

func keyAt(line string, start, end int) wordKey {
	length := min(end-start, 8)
	return wordKey(load(line, end-length)|0x20*ones) << (uint(64-8*length) & 63)
}

type slot struct {
	key    wordKey
	length int
	role   role
}

const slotBits = 12

func (k wordKey) slot() int { return int(k * 0x9e3779b97f4a7c15 >> (64 - slotBits)) }

// vocabulary is a hash table of its own, because a map lookup for every word
// of a large log would cost more than all the rest of the scan.
var vocabulary = sync.OnceValue(func() *[1<<slotBits + 8]slot {
	var table [1<<slotBits + 8]slot
	for role, list := range keywords {
		for word := range strings.FieldsSeq(list) {
			i := keyOf(word).slot()
			for table[i].role != noRole {
				i++
			}
			table[i] = slot{keyOf(word), len(word), role}
		}
	}
	return &table
})

// A keyword is one occurrence of a word that has a role.
type keyword struct {
	line       string
	start, end int
	role       role
}

func (k keyword) word() string   { return k.line[k.start:k.end] }
func (k keyword) before() string { return k.line[:k.start] }
func (k keyword) after() string  { return k.line[k.end:] }

func keywordsIn(line string) iter.Seq[keyword] {
	return func(yield func(keyword) bool) {
		table := vocabulary()
		// The bits of edges are where a run of letters starts or ends, by turns.
		start, inWord := 0, uint64(0)
		for base := 0; base <= len(line); base += 64 {
			letters := letterBits(line[base:])
			for edges := letters ^ (letters<<1 | inWord); edges != 0; edges &= edges - 1 {
				at := base + bits.TrailingZeros64(edges)
				if inWord ^= 1; inWord == 1 {
					start = at
					continue
				}
				key, role := keyAt(line, start, at), noRole
				for s := key.slot(); table[s].role != noRole; s++ {
					if table[s].key == key && table[s].length == at-start {
						role = table[s].role
					}
				}
				if role == noRole && (key>>24 == errorEnd || key == exceptionEnd || key>>8 == failureEnd) && isErrorType(line[start:at]) {
					role = errorType
				}
				if role != noRole && !yield(keyword{line, start, at, role}) {
					return
				}
			}
		}
	}
}

// The keys of "error", "exception" and "failure", less their empty bytes.
var errorEnd, exceptionEnd, failureEnd = keyOf("error") >> 24, keyOf("exception"), keyOf("failure") >> 8

func isErrorType(word string) bool {
	return strings.HasSuffix(word, "Error") || strings.HasSuffix(word, "Exception") || strings.HasSuffix(word, "Failure")
}
