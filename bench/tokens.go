package main

import (
	"fmt"
	"math"

	"github.com/pleat/pleat/internal/text/tokens"
)

// benchTokens compares the estimator, and bytes/4, with o200k_base on every corpus file.
func benchTokens(env *environment) error {
	commands, err := env.commandCases()
	if err != nil {
		return err
	}
	logs, err := env.ciLogs()
	if err != nil {
		return err
	}
	var files, estimator, quarter int
	measure := func(name string, data []byte) {
		if len(data) == 0 {
			return
		}
		exact := float64(countTokens(string(data)))
		off := float64(tokens.Estimate(string(data)))/exact - 1
		if files++; math.Abs(off) <= 0.15 {
			estimator++
		}
		if math.Abs(float64(len(data))/4/exact-1) <= 0.15 {
			quarter++
		}
		if env.verbose {
			fmt.Printf("%-45s %8.0f %+5.1f%%\n", name, exact, 100*off)
		}
	}
	for _, c := range commands {
		measure(c.Name+"/stdout", c.Stdout)
		measure(c.Name+"/stderr", c.Stderr)
	}
	for _, log := range logs {
		measure(log.Name, log.Data)
	}
	printTable([][]string{
		{"Estimate", "Files within 15% of o200k_base", "Target"},
		{"pleat", fmt.Sprintf("%d of %d", estimator, files), "9 in 10: " + verdict(estimator*10 >= files*9)},
		{"bytes / 4", fmt.Sprintf("%d of %d", quarter, files), ""},
	})
	return nil
}
