package rank

// How a line scores as a clue to a failure, where an error line scores 1.
var (
	TroubleLine    = Weight{0.55, 0} // it has words that often mean failure
	DetailLine     = Weight{0.27, 0} // it is a warning, a value or a position
	OnlyHint       = Weight{1.5, 1}  // either of those, when no line has the shape of an error
	BesideFailures = Weight{0.5, 1}  // any of them, when tests or findings explain the run
	SurvivedError  = Weight{0.4, 1}  // a passing test or step printed it
	FarFromEnd     = Weight{0.38, 0} // the most that it loses by its distance from the end
	FirstError     = Weight{0.9, 0}  // the least that the first error of a step keeps
	SeenWords      = Weight{0.7, 0}  // what it loses when better clues have all its words
	CommonWording  = Weight{0.05, 0} // what it loses each time that the lines like it double
	RareLine       = Weight{0.8, 0}  // it is unlike all others, whatever its words
	LaterCause     = Weight{0.05, 0} // what a cause loses for each one before it
)

// How the lines round a clue, and at the end of a run, score.
var (
	LaterContext = Weight{0.06, 0}   // what the lines round an error lose for each better error
	FrameDecay   = Weight{0.85, 1}   // what each further frame keeps
	PlainDecay   = Weight{0.83, 1}   // what each further plain line keeps
	LastLine     = Weight{0.85, 0}   // the last line of a failed step
	ExplainedEnd = Weight{0.8, 0.96} // what each line above it keeps, when tests or findings explain the run
	RepeatedEnd  = Weight{0.75, 1}   // what such a line keeps for each later one like it
	StepCommand  = Weight{0.7, 0}    // the command of a failed step, and the job's name
)

// OfPreviews returns by name the weights that rank lines for a preview.
func OfPreviews() map[string]*Weight {
	return map[string]*Weight{
		"TroubleLine":    &TroubleLine,
		"DetailLine":     &DetailLine,
		"OnlyHint":       &OnlyHint,
		"BesideFailures": &BesideFailures,
		"SurvivedError":  &SurvivedError,
		"FarFromEnd":     &FarFromEnd,
		"FirstError":     &FirstError,
		"SeenWords":      &SeenWords,
		"CommonWording":  &CommonWording,
		"RareLine":       &RareLine,
		"LaterCause":     &LaterCause,
		"LaterContext":   &LaterContext,
		"FrameDecay":     &FrameDecay,
		"PlainDecay":     &PlainDecay,
		"LastLine":       &LastLine,
		"ExplainedEnd":   &ExplainedEnd,
		"RepeatedEnd":    &RepeatedEnd,
		"StepCommand":    &StepCommand,
	}
}
