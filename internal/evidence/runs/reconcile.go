package runs

import (
	"fmt"

	"github.com/pleat/pleat/internal/evidence"
)

// A process is an agent. Its birth tells it from a later process with the same pid.
type process struct {
	PID   int    `json:"pid"`
	Birth string `json:"birth"`
}

func (p process) alive() bool { return p.Birth != "" && birthOf(p.PID) == p.Birth }

// Reconciled is the reply of [Run.Reconcile].
type Reconciled struct {
	Name    string               `json:"name"`
	Settled []evidence.AttemptID `json:"settled"`
	Running []evidence.AttemptID `json:"still_running"`
}

// Reconcile marks as abandoned each attempt whose pleat and agent have both
// died. It fails if it can settle nothing because an attempt is still running.
func (r *Run) Reconcile() (Reconciled, error) {
	reply := Reconciled{r.name, []evidence.AttemptID{}, []evidence.AttemptID{}}
	if _, err := r.load(); err != nil {
		return reply, err // before a folder is made for a mistyped name
	}
	err := r.locked(func() error {
		s, err := r.load()
		if err != nil {
			return err
		}
		var refusal error
		for index := range s.Attempts {
			attempt := &s.Attempts[index]
			switch state := r.stateOf(s, index); {
			case state == active:
				reply.Running = append(reply.Running, attempt.ID)
				refusal = fmt.Errorf("attempt %s is still active; wait for it to end, or stop it", attempt.ID)
			case state == uncertain && attempt.Agent.alive():
				reply.Running = append(reply.Running, attempt.ID)
				refusal = fmt.Errorf("the agent of attempt %s is still running as process %d; stop it, then reconcile again", attempt.ID, attempt.Agent.PID)
			case state == uncertain:
				r.settle(attempt, abandoned)
				reply.Settled = append(reply.Settled, attempt.ID)
			}
		}
		if len(reply.Settled) == 0 {
			return refusal
		}
		return r.save(s)
	})
	return reply, err
}
