package main

import (
	"fmt"
	"strconv"
)

// foldLog replays a log as a command that exits 1.
func (e *environment) foldLog(log ciLog, extraEnv ...string) (string, error) {
	return e.pleat(extraEnv, "wrap", "--", "sh", "-c", `cat "$0"; exit 1`, log.Path)
}

func benchLogs(env *environment) error {
	logs, err := env.ciLogs()
	if err != nil {
		return err
	}
	methods := baselines()
	recall, shown := make([]float64, len(methods)+1), make([]int, len(methods)+1)
	for _, log := range logs {
		display, err := env.foldLog(log)
		if err != nil {
			return err
		}
		if env.verbose {
			fmt.Printf("%-36s %5d  %.80q\n", log.Name, countTokens(display), missing(display, log.Signals))
		}
		for i := range shown {
			if i > 0 {
				display = methods[i-1].show(string(log.Data))
			}
			shown[i] += countTokens(display)
			recall[i] += (1 - float64(len(missing(display, log.Signals)))/float64(len(log.Signals))) / float64(len(logs))
		}
	}
	rows := [][]string{{"Preview", "Recall", "Mean tokens", "Target"}}
	for i := range shown {
		mean := shown[i] / len(logs)
		name, target := "pleat", "0.987 at 800: "+verdict(recall[0] >= 0.987 && mean <= 800)
		if i > 0 {
			name, target = methods[i-1].name, ""
		}
		rows = append(rows, []string{name, fmt.Sprintf("%.3f", recall[i]), strconv.Itoa(mean), target})
	}
	printTable(rows)
	return nil
}
