package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/pleat/pleat/fold"
	"github.com/pleat/pleat/internal/agent/doctor"
	"github.com/pleat/pleat/internal/agent/install"
	"github.com/pleat/pleat/internal/app/self"
	"github.com/pleat/pleat/internal/remote"
)

func newDoctor(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the stash, the settings, the agents and the models",
		Long:  "Check the stash, the settings, the remote's settings, each installed agent, the word vectors and Ollama, and print the fix for each problem.\n\nExit status: 0, or 1 when there is a problem.",
		Args:  wantArgs(0, 0),
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context(), asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) doctor(ctx context.Context, asJSON bool) (err error) {
	findings := slices.Concat(doctor.Stash(a.Settings), doctor.Settings(a.Settings), doctor.Remote(a.Settings, remote.New(a.Pipeline, a.warn)),
		a.checkAgents(), doctor.Model(a.Settings), doctor.Ollama(ctx, a.Settings))
	for i := range findings {
		findings[i].Detail = a.Redactor(fold.Source{}).String(findings[i].Detail)
	}
	if asJSON {
		err = a.printJSON(findings)
	} else {
		table := newTable(a.stdout, "STATE", "CHECK", "DETAIL")
		for _, f := range findings {
			table.row(map[bool]string{true: "ok", false: "PROBLEM"}[f.OK], f.Check, f.Detail)
		}
		err = table.Flush()
	}
	if err == nil && slices.ContainsFunc(findings, func(f doctor.Finding) bool { return !f.OK }) {
		return exitStatus(1)
	}
	return err
}

func (a *app) checkAgents() (findings []doctor.Finding) {
	for _, agent := range install.Agents {
		for _, project := range []bool{false, true} {
			target, err := a.target(agent, project)
			if err != nil {
				return doctor.Report("agents", "", err)
			}
			// In the home folder, the user's own settings would pass for half of a project's.
			if target.Project != target.Home {
				findings = append(findings, doctor.Integration(target)...)
			}
		}
	}
	if findings == nil {
		return doctor.Report("agents", "none is connected; to connect one, run: pleat install AGENT")
	}
	if binary, onPath, _ := self.Path(); !onPath {
		problem := fmt.Errorf("agents call pleat by name, and that does not find this binary; put %s first in PATH", filepath.Dir(binary))
		findings = append(findings, doctor.Report("path", "", problem)...)
	}
	return findings
}
