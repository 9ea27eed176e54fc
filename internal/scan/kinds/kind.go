// Package kinds judges each line of an output by its shape: an error, a stack
// frame, a passing test. Package scan builds failures out of those lines.
package kinds

// A Kind is what one line says about a run.
type Kind uint8

// Kinds, from least to most telling.
const (
	Blank        Kind = iota
	Scaffold          // a CI runner's own lines: echoed scripts, settings, clean-up
	Pass              // a test that started, passed or was skipped
	Plain             // nothing recognised
	LibraryFrame      // a stack frame in a runtime or dependency
	Frame             // any other stack frame or source position
	Warning           // a warning
	Detail            // expected and actual values, a marked source line
	Trouble           // words that often, but not always, mean failure
	Error             // an error message, exception or failed assertion
	Failed            // the name of a test or task that failed
	Summary           // a count of failures, above zero
	Exit              // an exit status, other than zero
)

// IsFailure reports whether k has the shape of a failure, not just its words.
func (k Kind) IsFailure() bool { return k >= Error }

// IsFrame reports whether k is a frame of either kind.
func (k Kind) IsFrame() bool { return k == Frame || k == LibraryFrame }

// IsRoutine reports whether k says nothing about a failure.
func (k Kind) IsRoutine() bool { return k <= Pass }
