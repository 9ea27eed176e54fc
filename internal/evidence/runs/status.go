package runs

import (
	"github.com/pleat/pleat/internal/evidence"
)

// Status is the account of a run.
type Status struct {
	Name     string    `json:"name"`
	Attempts []Attempt `json:"attempts"`
	Usage    Usage     `json:"usage"`
	View     struct {
		OutputTransport OutputTransport `json:"output_transport"`
		RequestContext  RequestContext  `json:"request_context"`
	} `json:"view"`
}

// Usage adds up what the attempts that have ended reported.
type Usage struct {
	Counters
	// Complete is false when some input or output went unreported, which makes the sums lower bounds.
	Complete bool `json:"complete"`
}

// OutputTransport is the run's mode, and the totals of its completed stages.
type OutputTransport struct {
	Mode            evidence.Mode `json:"mode"`
	CompletedStages int           `json:"completed_stages"`
	evidence.Totals
}

// RequestContext gives the size of each request in the latest completed stage.
type RequestContext struct {
	Stage    *string             `json:"stage"`
	Attempt  *evidence.AttemptID `json:"attempt"`
	Requests []Counters          `json:"requests"`
	Peak     counter             `json:"peak_input_tokens"`
	// Complete is false when a request's size is unknown, so that the true peak may be higher.
	Complete bool `json:"complete"`
}

// Status reads the run, and changes nothing.
func (r *Run) Status() (Status, error) {
	// Without this, an attempt that ends just now could be taken for a dead one.
	lock := existingLock(r.lockPath())
	_ = lock.RLock()
	defer func() { _ = lock.Unlock() }()
	s, err := r.load()
	if err != nil {
		return Status{}, err
	}
	status := Status{Name: r.name, Attempts: []Attempt{}, Usage: r.usage(s)}
	transport := &status.View.OutputTransport
	transport.Mode = s.Mode
	latest := -1
	for index, attempt := range s.Attempts {
		attempt.State = r.stateOf(s, index)
		status.Attempts = append(status.Attempts, attempt.Attempt)
		if attempt.State != completed {
			continue
		}
		transport.CompletedStages++
		if attempt.Output != nil {
			transport.Add(*attempt.Output)
		}
		if latest < 0 || !attempt.EndedAt.Before(s.Attempts[latest].EndedAt) {
			latest = index
		}
	}
	status.View.RequestContext = r.requestContext(s, latest)
	return status, nil
}

func (r *Run) usage(s *saved) Usage {
	usage := Usage{Complete: true}
	var all []reading
	for index, attempt := range s.Attempts {
		if attempt.State != completed && attempt.State != abandoned {
			continue
		}
		readings, whole := r.readings(index)
		usage.Complete = usage.Complete && whole && len(readings) > 0 && attempt.State == completed
		for _, next := range readings {
			// A resumed conversation goes on with its total; an unnamed one ends with its attempt.
			if next.Kind == runningTotal && next.Key == "" {
				next.Key = string(attempt.ID)
			}
			all = append(all, next)
		}
	}
	for _, next := range distinct(all) {
		usage.merge(next.Counters, sum)
		usage.Complete = usage.Complete && next.TotalInput.known && next.Output.known
	}
	usage.Complete = usage.Complete && len(all) > 0
	return usage
}

func (r *Run) requestContext(s *saved, index int) RequestContext {
	context := RequestContext{Requests: []Counters{}}
	if index < 0 {
		return context
	}
	context.Stage, context.Attempt = &s.Attempts[index].Stage, &s.Attempts[index].ID
	readings, whole := r.readings(index)
	var peak Counters
	for _, next := range distinct(readings) {
		// A running total says nothing about the size of any one request.
		if next.Kind == oneRequest {
			context.Requests = append(context.Requests, next.Counters)
			peak.merge(next.Counters, larger)
			whole = whole && next.TotalInput.known
		}
	}
	context.Peak, context.Complete = peak.TotalInput, whole && len(context.Requests) > 0
	return context
}
