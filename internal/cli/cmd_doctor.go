package cli

import (
	"context"

	"github.com/spf13/cobra"

	"recs/internal/cluster"
	"recs/internal/ops/doctor"
)

func newDoctorCommand(env *Env) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the cluster, and prove recs on it with a tiny shop",
		Long: `Check the version, privileges and disk, then run a tiny known shop through the whole
flow under a scratch prefix, and remove it. The exit code is 1 if a check fails.`,
		Example: "  RECS_API_KEY=... recs doctor --url https://es.example:9200",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runDoctor(cmd.Context(), env)
		},
	}
}

func runDoctor(ctx context.Context, env *Env) error {
	shop, err := env.openToWrite(ctx)
	// What a user is denied is for the checks to tell.
	if err != nil && !cluster.IsDenied(err) {
		return err
	}
	// The checks take a while, so as text each is printed when it ends.
	printCheck := func(check doctor.Check) {
		if !env.out.json {
			env.out.linef("%-8s %-17s %s", check.Outcome, check.Name, check.Detail)
		}
	}
	findings, err := doctor.Run(ctx, shop, printCheck)
	if err != nil {
		return err
	}
	if env.out.json {
		if err := env.out.jsonLine(findings); err != nil {
			return err
		}
	}
	if !findings.Healthy {
		return exitError(exitFailed)
	}
	return nil
}
