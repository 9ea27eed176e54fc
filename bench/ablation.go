package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pleat/pleat/internal/rank"
)

// An ablation switches off each of some weights in turn, and shows what that changes.
type ablation struct {
	weights map[string]*rank.Weight
	// gains and costs head the columns of an outcome.
	gains, costs []string
	// noticeable is the least rise in a cost that justifies a weight.
	noticeable float64
	measure    func() (outcome, error)
}

// An outcome counts what one setting of the weights got right, and its mean tokens.
type outcome struct {
	gains []int
	costs []float64
}

// print calls a weight justified if answers are lost without it, or cost noticeably more.
func (a ablation) print() error {
	all, err := a.measure()
	if err != nil {
		return err
	}
	first := []string{"None"}
	for _, gain := range all.gains {
		first = append(first, fmt.Sprint(gain))
	}
	for _, cost := range all.costs {
		first = append(first, fmt.Sprintf("%.0f", cost))
	}
	rows := [][]string{slices.Concat([]string{"Weight switched off"}, a.gains, a.costs, []string{"Justified"}), append(first, "")}
	for _, name := range slices.Sorted(maps.Keys(a.weights)) {
		restore := a.weights[name].Off()
		without, err := a.measure()
		if restore(); err != nil {
			return err
		}
		row, gained, dearer := []string{name}, 0, false
		for i, gain := range without.gains {
			row, gained = append(row, fmt.Sprintf("%+d", gain-all.gains[i])), gained+gain-all.gains[i]
		}
		for i, cost := range without.costs {
			row, dearer = append(row, fmt.Sprintf("%+.0f", cost-all.costs[i])), dearer || cost-all.costs[i] >= a.noticeable
		}
		rows = append(rows, append(row, map[bool]string{true: "yes", false: "NO"}[gained < 0 || dearer]))
	}
	printTable(rows)
	return nil
}
