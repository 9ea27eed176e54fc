package remote

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// stepBytes is how much must move within each time limit. A large transfer may
// take as long as it needs, but a trickle cannot keep a dead one alive.
const stepBytes = 64 << 10

var errStalled = errors.New("stalled")

// A watchdog ends a request that makes no progress.
type watchdog struct {
	limit time.Duration
	timer *time.Timer
	moved atomic.Int64
}

// watch returns what request does, or errStalled. It does not wait for a stalled
// request, because a profile's credential_process cannot be cancelled.
func watch[T any](limit time.Duration, request func(context.Context, *watchdog) (T, error)) (T, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	dog := &watchdog{limit: limit, timer: time.NewTimer(limit)}
	defer dog.timer.Stop()
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := request(ctx, dog)
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-dog.timer.C:
		var none T
		return none, errStalled
	}
}

// Write counts p as progress.
func (w *watchdog) Write(p []byte) (int, error) {
	if w.moved.Add(int64(len(p))) >= stepBytes {
		w.moved.Store(0)
		w.timer.Reset(w.limit)
	}
	return len(p), nil
}
