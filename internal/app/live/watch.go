// Package live keeps a command's output safe while the command runs, and decides
// what the reader sees before it ends.
package live

import (
	"fmt"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/app/child"
	"github.com/pleat/pleat/internal/app/ledger"
	"github.com/pleat/pleat/internal/app/pipeline"
	"github.com/pleat/pleat/internal/app/stash"
)

// A Manner is how much of a running command the reader wants.
type Manner int

// The manners.
const (
	News       Manner = iota // what the command's kind calls for
	RefOnly                  // no lines: the display has a budget
	Data                     // nothing on stdout, which a program will parse
	Everything               // every line as it comes
	Untouched                // every line, with no spool and no notice
)

const (
	tick = 100 * time.Millisecond
	// judgeTime is how much of a tick may go into reading lines.
	judgeTime = 25 * time.Millisecond
)

// A Watch follows one run of a command.
type Watch struct {
	pipeline *pipeline.Pipeline
	request  pipeline.Request // what its streams have in common
	manner   Manner
	warn     func(...error)

	streams []*follower
	// notices is where pleat's own lines go; nil if they would spoil the output.
	notices   *Screen
	noticed   ledger.Size
	allowance *allowance

	signals         chan os.Signal
	stopping, ended chan struct{}
	watching        sync.WaitGroup

	began, lastTick, lastPrint time.Time
	printed                    int64 // as of lastPrint
	signAfter                  time.Duration
	named                      bool   // the ref has been printed
	missed                     int    // failures that a notice has counted
	unsaid                     string // why an output is not complete
}

// New prepares to follow the command of request. Its streams are kept as one if
// stdout and stderr are the same file. From now until Close, no signal ends the process.
func New(p *pipeline.Pipeline, request pipeline.Request, manner Manner, stdout, stderr *os.File, warn func(...error)) *Watch {
	w := &Watch{
		pipeline: p, request: request, manner: manner, warn: warn, signAfter: firstSign,
		signals: make(chan os.Signal, 8), stopping: make(chan struct{}), ended: make(chan struct{}),
	}
	merged := sameFile(stdout, stderr)
	if merged {
		w.addStream("", stdout, p.Settings.MaxStdoutBytes)
	} else {
		w.addStream("stdout", stdout, p.Settings.MaxStdoutBytes)
		w.addStream("stderr", stderr, p.Settings.MaxStderrBytes)
	}
	if spoils := manner == Untouched || manner == Data && merged; !spoils {
		w.notices = w.streams[len(w.streams)-1].screen
	}
	child.Notify(w.signals)
	return w
}

func sameFile(a, b *os.File) bool {
	first, firstErr := a.Stat()
	second, secondErr := b.Stat()
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func (w *Watch) addStream(name string, file *os.File, limit int64) {
	s := &stream{
		name: name, ref: stash.NewRef(), limit: min(limit, w.pipeline.Settings.StashLimits.MaxBlobBytes),
		screen: &Screen{file: file, stopping: w.stopping}, passesThrough: w.manner >= Everything,
	}
	s.capture = fold.NewCapture(w.pipeline.Redactor(w.request.Source), int(s.limit), redacted{s})
	if w.manner != Untouched {
		s.newSpool = func(soFar []byte, dropped int64, broken *stash.Spool) (*stash.Spool, error) {
			run := w.pipeline.RunOf(w.request)
			run.Time, run.Stream, run.Dropped, run.Spool = w.began.UTC(), name, dropped, s.ref
			for _, other := range w.streams {
				if other.stream != s {
					run.Sibling = other.ref
				}
			}
			return w.pipeline.Stash.NewSpool(run, s.limit, soFar, broken)
		}
	}
	w.streams, w.began = append(w.streams, &follower{stream: s, line: 1}), time.Now()
}

// Writers returns where the command's streams go. stderr is nil when they are kept as one.
func (w *Watch) Writers() (stdout, stderr io.Writer) {
	if len(w.streams) > 1 {
		stderr = w.streams[1].stream
	}
	return w.streams[0].stream, stderr
}

// Start begins to follow the command, which now exists.
func (w *Watch) Start() {
	interrupts := make(chan syscall.Signal, 1)
	w.watching.Go(func() { w.watch(interrupts) })
	go func() {
		for caught := range w.signals {
			if sig, _ := caught.(syscall.Signal); sig == syscall.SIGINT || sig == syscall.SIGTERM {
				interrupts <- sig
				close(w.stopping)
				return
			}
		}
	}()
}

// watch runs from the start of the command to its end.
func (w *Watch) watch(interrupts <-chan syscall.Signal) {
	defer func() {
		if fault := recover(); fault != nil {
			w.warn(fmt.Errorf("no more is shown until the command ends, after an internal fault: %v", fault))
		}
	}()
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case sig := <-interrupts:
			w.interrupt(sig)
		case <-w.ended:
			if len(interrupts) > 0 {
				w.interrupt(<-interrupts)
			}
			return
		case now := <-ticker.C:
			w.look(now, func() bool { return len(interrupts) > 0 || time.Since(now) > judgeTime })
		}
	}
}

// prepare does what a command that ends within a tick never needs.
func (w *Watch) prepare() {
	if w.allowance != nil {
		return
	}
	w.allowance, w.lastTick, w.lastPrint = newAllowance(), w.began, w.began
	var p plan
	if w.manner == News {
		p = planFor(w.request.Source.Command, w.pipeline.Host)
	}
	p.questions = w.manner < Data
	for _, f := range w.streams {
		f.picker = newPicker(p, w.allowance)
	}
}

// look does the work of one tick.
func (w *Watch) look(now time.Time, done func() bool) {
	w.prepare()
	age, p := now.Sub(w.began), w.streams[0].picker.plan
	// Most commands end before patience does, and the last display then does better.
	// One that shows no lines can wait twice as long for its ref.
	patience := w.pipeline.Settings.LiveDelay
	if p.news {
		w.allowance.refill(now.Sub(w.lastTick), age)
	}
	w.lastTick = now
	spooled := w.flush(age >= patience)
	if age >= spoolAge {
		w.eachFollowed(func(f *follower) { f.follow(maxBacklog, done) })
	}
	if age < patience {
		return
	}
	w.eachFollowed(func(f *follower) { f.release() })
	if spooled && !w.named && (p.opening > 0 || age >= 2*patience || w.manner == Everything) {
		w.name("running")
	}
	w.eachFollowed(func(f *follower) { f.releaseRest() })
	for _, f := range w.streams {
		if child.ReaderLeft(f.screen.file) {
			f.hangUp()
		}
	}
	w.signOfLife(now)
}

func (w *Watch) eachFollowed(do func(*follower)) {
	for _, f := range w.streams {
		if w.manner < Data && !f.status().passesThrough {
			do(f)
		}
	}
}

// flush brings the spools up to date, and reports whether every stream has one.
// With named set, they all need one. A stream that can have none must omit
// nothing, so its lines come through.
func (w *Watch) flush(named bool) (spooled bool) {
	spooled = named
	for _, f := range w.streams {
		if err := f.flush(named); err != nil && named {
			spooled = false
			if w.manner < Data && !f.status().passesThrough {
				w.warn(fmt.Errorf("showing the whole output, which could not be stashed: %w", err))
				f.passThrough(f.seen)
			}
		}
	}
	return spooled
}
