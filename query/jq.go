package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime/metrics"
	"slices"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"github.com/pleat/pleat/internal/text/render"
)

// JQOptions adjust [Output.JQ].
type JQOptions struct {
	// Within limits the input to these lines.
	Within []Span
	// FromByte and ToByte, counted from 1, select part of the result.
	FromByte, ToByte int
	// Budget bounds the page; 2,000 tokens by default.
	Budget Tokens
}

// The limits of one expression. encoding/json limits the input's nesting to 10,000 levels.
const (
	maxJQBytes       = 4 << 10
	jqTimeLimit      = 5 * time.Second
	jqBytesPerSecond = 2 << 20 // each earns a second more
	jqMemoryLimit    = 256 << 20
	jqMemoryPerByte  = 20 // what decoded JSON takes, roughly
	maxJQResultDepth = 10_000
)

// JQ applies a jq expression to each JSON value in the output, and returns each
// result on a line, as jq -c does. Lines that are not JSON are passed over. The
// expression sees no environment and no files, and is stopped when it takes too long.
func (o *Output) JQ(ctx context.Context, expression string, options JQOptions) (Page, error) {
	if len(expression) > maxJQBytes {
		return Page{}, fmt.Errorf("the jq expression is %d bytes long; shorten it to %d", len(expression), maxJQBytes)
	}
	run := jqRun{input: newJSONStream(o, options.Within)}
	parsed, err := gojq.Parse(expression)
	if err == nil {
		run.code, err = gojq.Compile(parsed, gojq.WithInputIter(run.input))
	}
	if err != nil {
		return Page{}, fmt.Errorf("bad jq expression: %.200w; try keys, or .[0], to see the shape", err)
	}
	budget := cmp.Or(max(options.Budget, 0), grepBudget)
	// One byte past what a page can hold shows that there is another.
	run.enough = max(options.FromByte, 1) + int(min(budget, 1<<27)+1)*maxBytesPerToken
	if err := run.limited(ctx, jqTimeLimit+time.Duration(len(o.data)/jqBytesPerSecond)*time.Second, uint64(jqMemoryLimit+jqMemoryPerByte*len(o.data))); err != nil {
		return Page{}, err
	}
	var page Page
	if page.Text, page.RestByte, err = excerpt(run.results.String(), options.FromByte, options.ToByte, budget, math.MaxInt); err != nil {
		return Page{}, fmt.Errorf("the jq result: %w", err)
	}
	if page.Text == "" {
		page.Notes = append(page.Notes, "the expression gave no result")
	}
	if run.faults > 0 {
		page.Notes = append(page.Notes, fmt.Sprintf("jq failed on %s: %.200v", render.Counted(run.faults, "values"), run.fault))
	}
	if run.input.skipped > 0 {
		page.Notes = append(page.Notes, fmt.Sprintf("passed over %s of other text, the first at %d", render.Counted(run.input.skipped, "lines"), run.input.firstSkipped))
	}
	return page, nil
}

// A jqRun is one expression under way.
type jqRun struct {
	code    *gojq.Code
	input   *jsonStream
	enough  int
	results strings.Builder
	fault   error // the first
	faults  int
}

// limited runs the expression until it ends or exceeds its time or memory.
func (r *jqRun) limited(ctx context.Context, limit time.Duration, memory uint64) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("jq was stopped after %s; give a simpler expression, or narrow the input with --lines", limit))
	defer cancel()
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	ceiling := heap[0].Value.Uint64() + memory
	// gojq looks at ctx only between steps, and one step can be long.
	done := make(chan error, 1)
	go func() { done <- r.run(ctx) }()
	watch := time.NewTicker(5 * time.Millisecond)
	defer watch.Stop()
	for {
		select {
		case err := <-done:
			return cmp.Or(context.Cause(ctx), err)
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-watch.C:
			if metrics.Read(heap); heap[0].Value.Uint64() > ceiling {
				return fmt.Errorf("jq was stopped at %d MiB of memory; give an expression that builds less", memory>>20)
			}
		}
	}
}

func (r *jqRun) run(ctx context.Context) error {
	inputs := 0
	for value, ok := r.input.Next(); ok && ctx.Err() == nil; value, ok = r.input.Next() {
		inputs++
		if !r.apply(ctx, value) {
			break
		}
	}
	switch {
	case inputs == 0:
		return fmt.Errorf("the output is not JSON or NDJSON (%w); use --grep or --prompt", cmp.Or(r.input.fault, io.EOF))
	case r.faults == inputs && r.results.Len() == 0:
		return fmt.Errorf("jq: %.200w; try keys, or type, to see the shape", r.fault)
	}
	return nil
}

// apply adds the results for one value, and reports whether to go on.
func (r *jqRun) apply(ctx context.Context, value any) bool {
	for results := r.code.RunWithContext(ctx, value); r.results.Len() <= r.enough; {
		result, ok := results.Next()
		if !ok {
			return true
		}
		err, failed := result.(error)
		if halt, ok := errors.AsType[*gojq.HaltError](err); ok && halt.Value() == nil {
			return false
		}
		if !failed && nestsDeeper(result, maxJQResultDepth) {
			err, failed = fmt.Errorf("a result nests deeper than %d levels", maxJQResultDepth), true
		}
		if failed {
			r.fault, r.faults = cmp.Or(r.fault, err), r.faults+1
			return true
		}
		encoded, _ := gojq.Marshal(result) // it has no error to return
		r.results.Write(append(encoded, '\n'))
	}
	return false
}

func nestsDeeper(value any, levels int) bool {
	deeper := func(child any) bool { return levels == 0 || nestsDeeper(child, levels-1) }
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, deeper)
	case map[string]any:
		for _, child := range value {
			if deeper(child) {
				return true
			}
		}
	}
	return false
}
