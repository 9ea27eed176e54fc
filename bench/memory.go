package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
)

// benchMemory measures the peak memory of a first question on 40 MB of each shape.
func benchMemory(env *environment) error {
	const size, limit = 40_000_000, 300_000_000
	r, racerErr := newRacer(env)
	model, modelErr := env.wordModel()
	logs, logsErr := env.ciLogs()
	if err := errors.Join(racerErr, modelErr, logsErr); err != nil {
		return err
	}
	joined := func(size int) []byte { return joinLogs(logs, size) }
	rows := [][]string{{"First --prompt on 40 MB of", "Peak memory", "Target"}}
	for _, s := range append(shapes(), shape{"The CI logs, repeated", joined}, shape{"One short word a line", shortWords}, shape{"Words that never repeat", randomWords}) {
		input, err := r.sample("memory", s.make(size))
		if err != nil {
			return err
		}
		// The first question is ranked by values and failures, and the second by word vectors.
		ask := process{
			argv: []string{r.bin, "expand-ref", input.ref, "--prompt", `why did "ok" fail for test case 7`, "--prompt", "did the bank turn down a purchase"},
			env:  append(input.env, model.settings()...), prints: "## did the bank",
		}
		// The peak program drops what is printed, so a second run shows that the question is answered.
		peak, err := env.peakBytes(r.peak, ask)
		if err != nil {
			return err
		}
		if _, err := env.timeOnce(ask); err != nil {
			return err
		}
		rows = append(rows, []string{s.name, megabytes(peak), megabytes(limit) + ": " + verdict(peak <= limit)})
	}
	printTable(rows)
	return nil
}

func shortWords(size int) []byte { return bytes.Repeat([]byte("ok\nup\n"), size/6) }

func randomWords(size int) (data []byte) {
	random := rand.New(rand.NewPCG(1, 1))
	for n := 1; len(data) < size; n++ {
		for range 7 {
			data = append(data, byte('a'+random.IntN(26)))
		}
		data = fmt.Append(data, map[bool]string{true: "\n", false: " "}[n%4 == 0])
	}
	return data
}
