package rank

// How a line scores as a clue to a failure, where an error line scores 1.
var (
	TroubleLine    = Weight{0.55, 0} // it has words that often mean failure
	BesideFailures = Weight{0.5, 1}  // any of them, when tests or findings explain the run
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
