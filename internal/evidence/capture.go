package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/pleat/pleat/internal/app/child"
)

// A Receipt says what one run of a command printed.
type Receipt struct {
	Version          int       `json:"version"`
	Command          []string  `json:"command"`
	ExitCode         int       `json:"exit_code"`
	StartedAt        time.Time `json:"started_at"`
	DurationSeconds  float64   `json:"duration_seconds"`
	Mode             Mode      `json:"mode"`
	Attempt          AttemptID `json:"attempt,omitempty"`
	FullOutput       *string   `json:"full_output"`
	FullOutputSHA256 Hash      `json:"full_output_sha256"`
	ExactOutput      *Retained `json:"exact_output"`
	Redactions       int       `json:"redactions"`
	NoRedact         bool      `json:"no_redact"`
	StartError       string    `json:"start_error,omitempty"`
	StorageError     string    `json:"storage_error,omitempty"`
	// Partial says why the log may not be all that the command printed.
	Partial string `json:"partial,omitempty"`
	// NoReceipt says why this reply is not on disk.
	NoReceipt string  `json:"no_receipt,omitempty"`
	Summary   Summary `json:"summary"`
}

// A Capture is a command to run for the record.
type Capture struct {
	Options
	Output string   // the path of the receipt
	Typed  []string // the command as it was given
	Argv   []string
	Stdin  *os.File
}

// A Captured says how a capture ended, once its command has been run.
type Captured struct {
	Status   int
	Problems []error
}

// Capture runs a command, saves its receipt and prints that to w. It returns an
// error only if it refuses to run the command.
func (s *Session) Capture(w io.Writer, c Capture) (Captured, error) {
	name, err := s.nameOf(c.Output)
	if err != nil {
		return Captured{}, err
	}
	log, logErr := name.claim()
	if errors.Is(logErr, errNameUsed) || errors.Is(logErr, syscall.ENAMETOOLONG) {
		return Captured{}, logErr
	}
	output := newSpool(log)
	defer output.close()
	receipt, result := s.run(c, output)
	captured := Captured{Status: result.Status}

	source := output.all()
	retained, blob, storeErr := s.retain(output, c.NoRedact)
	if storeErr == nil {
		defer func() { _ = blob.Close() }()
		receipt.ExactOutput, source = retained, io.NewSectionReader(blob, 0, retained.Bytes)
	}
	whole, err := inspect(source)
	if err == nil {
		if logErr == nil {
			logErr = name.settleLog(output, whole)
		}
		if logErr == nil {
			receipt.FullOutput = &name.log
		}
		err = s.reply(w, c, name, receipt, whole, storeErr, logErr)
	}
	for _, problem := range []error{result.StartErr, err} {
		if problem != nil && !errors.Is(problem, syscall.EPIPE) {
			captured.Problems = append(captured.Problems, problem)
		}
	}
	return captured, nil
}

// run fills output, and returns the receipt as far as the command decides it.
func (s *Session) run(c Capture, output *spool) (Receipt, child.Result) {
	receipt := Receipt{
		Version: formatVersion, StartedAt: time.Now().UTC().Truncate(time.Millisecond),
		Mode: s.Mode, Attempt: s.Attempt, NoRedact: c.NoRedact,
	}
	stopped := make(chan os.Signal, 1)
	for _, sig := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(sig) {
			signal.Notify(stopped, sig)
		}
	}
	var result child.Result
	receipt.Redactions = output.fill(c.outputRedactor(), func(w io.Writer) {
		result = child.Run(child.Command{Argv: c.Argv, Stdin: c.Stdin, Stdout: w, Tied: true})
	})
	signal.Stop(stopped)
	receipt.Command = c.Redactor.Args(c.Typed) // by now it knows what the output gave away
	// A command that is told to stop may still exit 0. No receipt may vouch for that.
	if len(stopped) > 0 {
		receipt.NoReceipt = fmt.Sprintf("the capture was stopped by a signal (%s), so its log may be partial", <-stopped)
	}
	receipt.ExitCode, receipt.FullOutputSHA256 = result.Status, output.sum()
	receipt.DurationSeconds = float64(result.Duration.Microseconds()) / 1e6
	if result.StdoutHeld {
		receipt.Partial = child.HeldNote
	}
	if result.StartErr != nil {
		receipt.StartError = c.NameRedactor.String(result.StartErr.Error())
	}
	return receipt, result
}

// reply completes the receipt, saves it if it can, and prints it.
func (s *Session) reply(w io.Writer, c Capture, name receiptName, receipt Receipt, whole content, storeErr, logErr error) error {
	shown := whole
	showWhole := func(why error) {
		receipt.Summary, shown = wholeSummary(whole), whole
		if why != nil {
			receipt.StorageError = c.fallbackNote(why)
		}
	}
	var err error
	switch failure := cmp.Or(storeErr, logErr); {
	case failure != nil || s.Mode == Raw || receipt.NoReceipt != "":
		showWhole(failure)
	case receipt.FullOutputSHA256.is(c.Known):
		receipt.Summary, shown, err = unchangedSummary(whole)
	default:
		receipt.Summary, shown, err = filteredSummary(whole, c.Typed, receipt.ExitCode)
	}
	if err != nil {
		showWhole(err)
	}

	write := func(w io.Writer) error { return writeReply(w, receipt, shown) }
	if logErr == nil && receipt.NoReceipt == "" {
		logErr = name.write(name.receipt, write)
	}
	if logErr != nil {
		showWhole(cmp.Or(storeErr, logErr))
		receipt.NoReceipt = c.NameRedactor.String("it could not be written: " + logErr.Error())
	}
	return s.recorded(w, opCapture, receipt.FullOutputSHA256, whole.bytes.Size(), write)
}
