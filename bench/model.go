package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A wordModel is a model that has been pulled into the scratch folder.
type wordModel struct {
	path string
	took time.Duration
}

func (m wordModel) settings() []string { return []string{"PLEAT_MODEL_DIR=" + filepath.Dir(m.path)} }

// pullModel pulls the default model from the hub, or reads the folder in PLEAT_TEST_MODEL_FROM.
func (e *environment) pullModel() (wordModel, error) {
	if _, err := e.binary(); err != nil {
		return wordModel{}, err
	}
	args := []string{"model", "pull"}
	if from := os.Getenv("PLEAT_TEST_MODEL_FROM"); from != "" {
		from, _ = filepath.Abs(from)
		args = append(args, "--from", from)
	}
	// The hub is reached with the user's own proxy, certificates and mirror.
	dir, start := filepath.Join(e.scratch, "models"), time.Now()
	out, err := e.pleat(append(os.Environ(), "PLEAT_MODEL_DIR="+dir, "PLEAT_WORD_MODEL=on"), args...)
	took := time.Since(start)
	files, _ := filepath.Glob(filepath.Join(dir, "*.words"))
	if err != nil || len(files) != 1 {
		return wordModel{}, errors.Join(err, fmt.Errorf("no model was pulled: %s", strings.TrimSpace(out)))
	}
	return wordModel{files[0], took}, nil
}

// logNearest returns the CI log whose size is nearest to that many bytes.
func (e *environment) logNearest(size int) (ciLog, error) {
	logs, err := e.ciLogs()
	if err != nil {
		return ciLog{}, err
	}
	distance := func(log ciLog) int { return max(len(log.Data)-size, size-len(log.Data)) }
	return slices.MinFunc(logs, func(a, b ciLog) int { return distance(a) - distance(b) }), nil
}

// benchModel measures the time that word vectors add.
func benchModel(e *environment) error {
	bin, binErr := e.binary()
	model, modelErr := e.wordModel()
	log, logErr := e.logNearest(1e6)
	if err := errors.Join(binErr, modelErr, logErr); err != nil {
		return err
	}
	info, statErr := os.Stat(model.path)
	ref, stashErr := e.stashFile(nil, log.Path)
	if err := errors.Join(statErr, stashErr); err != nil {
		return err
	}
	fmt.Printf("The pull takes %.1f s, and leaves %.1f MB.\n\n", model.took.Seconds(), float64(info.Size())/1e6)
	ask := func(text string) []string { return []string{bin, "expand-ref", ref, "--prompt", text} }
	const noise, limit, near = 2 * time.Millisecond, 50 * time.Millisecond, "near in meaning"
	rows := [][]string{{fmt.Sprintf("On %s, %d bytes", log.Name, len(log.Data)), "Without the model", "With it", "Added", "Target"}}
	for _, job := range []struct {
		name   string
		argv   []string
		prints string
		limit  time.Duration
	}{
		{"wrap -- true", []string{bin, "wrap", "--", "true"}, "", noise},
		{"A question that full text answers", ask("which version of git was used"), "git version", noise},
		{"A paraphrase", ask("Did anyone leave a reminder for later in the documentation source?"), near, limit},
		{"An off-topic question", ask("which violin sonata was played"), near, limit},
	} {
		times, err := e.timeInTurn(51, process{argv: job.argv}, process{argv: job.argv, env: model.settings(), prints: job.prints})
		if err != nil {
			return err
		}
		added := times[1] - times[0]
		rows = append(rows, []string{job.name, millis(times[0]), millis(times[1]), millis(added), millis(job.limit) + ": " + verdict(added <= job.limit)})
	}
	printTable(rows)
	return nil
}
