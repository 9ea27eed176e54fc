// Package rank holds the one table of the weights that rank lines.
//
// A weight stays only while an ablation justifies it: switch it [Weight.Off],
// and some answer must get worse or cost more.
package rank

// A Weight is one term of a ranking.
type Weight struct {
	Value float64
	// neutral is the value at which the term has no effect.
	neutral float64
}

// Off removes the term from every ranking in this process, until restore is
// called. It is for tests and benchmarks, and nothing may be ranking meanwhile.
func (w *Weight) Off() (restore func()) {
	was := w.Value
	w.Value = w.neutral
	return func() { w.Value = was }
}

// What a word of a question is worth, where an ordinary word is worth 1.
var (
	VagueWord = Weight{0.45, 1} // one that most questions have, such as "run"
	Synonym   = Weight{0.6, 0}  // another word for it, from the list
)

// How full text scores a line.
var (
	FromAbove  = Weight{0.5, 0}  // its share of a word in the line above, such as a heading
	AboveDecay = Weight{0.88, 0} // what that share keeps for each further line
	LongLine   = Weight{0.2, 0}  // BM25's b: how much its length is held against it
	AskedShape = Weight{1.35, 1} // it has the kind of value asked for, such as a version
	Repeat     = Weight{0.7, 1}  // what it keeps for each better line of its wording
	SameWords  = Weight{0.08, 0} // what it loses for each better line that matched the same words
)

// How the words of a question are joined with the evidence of failure.
var (
	BareWords   = Weight{0.45, 1} // the trust in words that only say that something failed
	SubjectWord = Weight{0.5, 0}  // what each rare word of a subject adds to that trust
	Agreement   = Weight{0.3, 0}  // a line's share of its score in a second ranking
)

// Whether an output has enough of a question to answer it.
var (
	LeastShare = Weight{0.35, 0} // the share of the question's words that it needs
	IdleWord   = Weight{0.1, 1}  // what one counts for that is vague, or in most lines
)

// How word vectors score a line.
var (
	EnoughOfQuestion = Weight{0.5, 0}  // the share of the question in one line that leaves them unasked
	PiecedWord       = Weight{0.9, 1}  // what a word that the model lacks keeps for each further piece
	NearSynonym      = Weight{1, 0}    // how near a synonym from the list is
	NearLongLine     = Weight{0.2, 0}  // how much a line's length is held against it
	NearRoutine      = Weight{0.7, 0}  // how much it loses for common words
	NearNeighbour    = Weight{0.35, 0} // its share of a word in the line above or below
	NearSameWords    = Weight{0.15, 0} // what it loses for each better line that is near by the same words
	LeastNear        = Weight{0.25, 0} // below this, a line is not worth its tokens
)

// How sure word vectors are that a question is about an output. The evidence is
// how near its words come, from 0 to 1, and the budget of an answer grows with it.
var (
	FoundWords      = Weight{0.5, 0}  // what the share of its words that the output has adds to the evidence
	ChanceEvidence  = Weight{0.78, 0} // what chance gives in an output of 1,000 words
	LargeVocabulary = Weight{0.16, 0} // how that grows with the logarithm of their number
	NearShare       = Weight{0.3, 0}  // how much of their budget near lines take from full text
)

// How Ollama's embeddings score a line.
var (
	MeaningToAnswer    = Weight{0.33, 0} // how far the best line must stand out to answer on its own
	MeaningToGuess     = Weight{0.2, 0}  // the same, to be shown as a guess
	MeaningDecay       = Weight{0.96, 1} // what a line keeps for each nearer one
	MeaningBesideExact = Weight{0.5, 1}  // the trust in them when a literal or a failure was found
	MeaningBesideWords = Weight{0.85, 1} // the same, when the output has every word of the question
)

// How a search scores a blob, beside its best line.
var (
	BlobSynonym     = Weight{0.36, 0} // a word of which it has only a synonym
	ElsewhereInBlob = Weight{0.25, 0} // a word that is in any of its lines
	FailedBlob      = Weight{0.5, 0}  // it reports a failure, and the question is about one
	NamedCommand    = Weight{1.5, 1}  // the question names a word of its command
	PassedRun       = Weight{0.5, 1}  // its command succeeded, and the question is about a failure
	LeastBlob       = Weight{0.6, 0}  // the share of the best blob's score that it needs
)

// How hits become an answer. The best hit scores 1.
var (
	LeastScore     = Weight{0.3, 0}   // below this, a line is not worth its tokens
	Block          = Weight{0.8, 0}   // the first line of a hit's traceback, section or object
	BlockDecay     = Weight{0.9, 1}   // what each further line of it keeps
	BestBlockDecay = Weight{0.965, 1} // the same, for the best hit
)

// How a line scores as a clue to a failure, where an error line scores 1.
var (
	TroubleLine    = Weight{0.55, 0} // it has words that often mean failure
	BesideFailures = Weight{0.5, 1}  // any line, when tests or findings explain the run
	SurvivedError  = Weight{0.4, 1}  // a passing test or step printed it
	FarFromEnd     = Weight{0.38, 0} // the most that it loses by its distance from the end
	FirstError     = Weight{0.9, 0}  // the least that the first error of a step keeps
	SeenWords      = Weight{0.7, 0}  // what it loses when better clues have all its words
	RareLine       = Weight{0.8, 0}  // it is unlike all others, whatever its words
)

// How the lines round a clue, and at the end of a run, score.
var (
	PlainDecay   = Weight{0.83, 1}   // what each further plain line keeps
	LastLine     = Weight{0.85, 0}   // the last line of a failed step
	ExplainedEnd = Weight{0.8, 0.96} // what each line above it keeps, when tests or findings explain the run
	StepCommand  = Weight{0.7, 0}    // the command of a failed step, and the job's name
)

// OfQuestions returns by name the weights that rank lines for a question.
func OfQuestions() map[string]*Weight {
	return map[string]*Weight{
		"VagueWord":        &VagueWord,
		"Synonym":          &Synonym,
		"FromAbove":        &FromAbove,
		"AboveDecay":       &AboveDecay,
		"LongLine":         &LongLine,
		"AskedShape":       &AskedShape,
		"Repeat":           &Repeat,
		"SameWords":        &SameWords,
		"BareWords":        &BareWords,
		"SubjectWord":      &SubjectWord,
		"Agreement":        &Agreement,
		"LeastShare":       &LeastShare,
		"IdleWord":         &IdleWord,
		"EnoughOfQuestion": &EnoughOfQuestion,
		"PiecedWord":       &PiecedWord,
		"NearSynonym":      &NearSynonym,
		"NearLongLine":     &NearLongLine,
		"NearRoutine":      &NearRoutine,
		"NearNeighbour":    &NearNeighbour,
		"NearSameWords":    &NearSameWords,
		"LeastNear":        &LeastNear,
		"FoundWords":       &FoundWords,
		"ChanceEvidence":   &ChanceEvidence,
		"LargeVocabulary":  &LargeVocabulary,
		"NearShare":        &NearShare,
		"LeastScore":       &LeastScore,
		"Block":            &Block,
		"BlockDecay":       &BlockDecay,
		"BestBlockDecay":   &BestBlockDecay,
	}
}

// OfEmbeddings returns by name the weights of Ollama's embeddings.
func OfEmbeddings() map[string]*Weight {
	return map[string]*Weight{
		"MeaningToAnswer":    &MeaningToAnswer,
		"MeaningToGuess":     &MeaningToGuess,
		"MeaningDecay":       &MeaningDecay,
		"MeaningBesideExact": &MeaningBesideExact,
		"MeaningBesideWords": &MeaningBesideWords,
	}
}

// OfSearch returns by name the weights that rank blobs.
func OfSearch() map[string]*Weight {
	return map[string]*Weight{
		"BlobSynonym":     &BlobSynonym,
		"ElsewhereInBlob": &ElsewhereInBlob,
		"FailedBlob":      &FailedBlob,
		"NamedCommand":    &NamedCommand,
		"PassedRun":       &PassedRun,
		"LeastBlob":       &LeastBlob,
	}
}

// OfPreviews returns by name the weights that rank lines for a preview.
func OfPreviews() map[string]*Weight {
	return map[string]*Weight{
		"TroubleLine":    &TroubleLine,
		"BesideFailures": &BesideFailures,
		"SurvivedError":  &SurvivedError,
		"FarFromEnd":     &FarFromEnd,
		"FirstError":     &FirstError,
		"SeenWords":      &SeenWords,
		"RareLine":       &RareLine,
		"PlainDecay":     &PlainDecay,
		"LastLine":       &LastLine,
		"ExplainedEnd":   &ExplainedEnd,
		"StepCommand":    &StepCommand,
	}
}
