// Package doctor checks that recs can work on a cluster, and says how to mend what cannot.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/lists/settings"
	"recs/internal/lists/syncer"
	"recs/internal/ops/status"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

// The outcomes of a check.
const (
	OK      = "ok"
	Warning = "warning"
	Failed  = "failed"
)

// Check is one finding.
type Check struct {
	Name    string `json:"name"`
	Outcome string `json:"outcome"`
	Detail  string `json:"detail"`
}

// Report is all the findings.
type Report struct {
	Healthy bool    `json:"healthy"`
	Checks  []Check `json:"checks"`
}

// Run fails only if the cluster cannot be reached. found sees each check as it ends.
func Run(ctx context.Context, s *storage.Shop, found func(Check)) (report Report, err error) {
	server, err := s.Client().Server(ctx)
	if err != nil {
		return report, err
	}
	add := func(name string) func(outcome, detail string) {
		return func(outcome, detail string) {
			report.Checks = append(report.Checks, Check{name, outcome, detail})
			found(Check{name, outcome, detail})
		}
	}
	add("version")(CheckVersion(server))
	add("privileges")(checkPrivileges(ctx, s, server))
	add("disk")(checkDisk(ctx, s))
	add("installation")(checkInstallation(ctx, s))
	add("builtin engine")(verdict(SelfTest(ctx, s, settings.EngineBuiltin), Failed))
	if server.Elasticsearch {
		outcome := ProveTransforms(ctx, s)
		// Lists still come from the builtin engine, so this is no failure.
		add("transform engine")(verdict(outcome, Warning))
		if _, err := install.Open(ctx, s); err == nil {
			if _, err := syncer.RecordSelfTest(ctx, s, server, outcome); err != nil {
				return report, err
			}
		}
	}
	report.Healthy = !slices.ContainsFunc(report.Checks, func(c Check) bool { return c.Outcome == Failed })
	return report, nil
}

func verdict(err error, severity string) (outcome, detail string) {
	if err != nil {
		return severity, "the self-test failed: " + advice.Word(err, advice.AsFlag)
	}
	return OK, "a small known shop went through the whole flow and came out right"
}

// CheckVersion knows the releases whose enrich is faulty.
func CheckVersion(server cluster.Server) (outcome, detail string) {
	between := func(major, minor, from, below int) bool {
		return server.AtLeast(major, minor, from) && !server.AtLeast(major, minor, below)
	}
	switch name := server.String(); {
	case !server.Elasticsearch && !server.AtLeast(2, 19, 0), server.Elasticsearch && !server.AtLeast(8, 1, 0):
		return Failed, name + " is too old; recs needs Elasticsearch 8.1 or OpenSearch 2.19, or later"
	case !server.Elasticsearch:
		return OK, name + ", which has no pivots or enrich, so recs computes the lists and patches products itself"
	case between(8, 9, 0, 1):
		return Failed, name + " cannot execute a policy whose field holds objects; upgrade it"
	case between(9, 1, 0, 4):
		return Warning, name + " does not see a re-executed policy, so the pipeline adds old lists until sync patches them; upgrade to 9.1.4 or later"
	case between(9, 0, 0, 7):
		return Warning, name + " can cache an old list while the policy executes; upgrade to 9.0.7 or later"
	default:
		return OK, name
	}
}

func checkPrivileges(ctx context.Context, s *storage.Shop, server cluster.Server) (outcome, detail string) {
	missing, err := s.Client().MissingPrivileges(ctx,
		[]string{"monitor", "manage_index_templates", "manage_pipeline", "manage_transform", "manage_enrich"}, s.Names.Named("*"), []string{"manage", "read", "write"})
	switch {
	case err != nil || !server.Elasticsearch:
		return OK, "the cluster does not list privileges; the self-test tries them"
	case len(missing) > 0:
		return Warning, "this user lacks " + strings.Join(missing, ", ") + "; docs/operating.md lists what each command needs"
	}
	return OK, "this user may run every command"
}

func checkDisk(ctx context.Context, s *storage.Shop) (outcome, detail string) {
	const lowWatermark = 0.85
	used, err := s.Client().FullestDisk(ctx)
	switch detail = fmt.Sprintf("the fullest node's disk is %.0f%% used", 100*used); {
	case err != nil:
		return Warning, "cannot read the nodes' disks: " + advice.Word(err, advice.AsFlag)
	case used >= lowWatermark:
		return Warning, detail + "; by default a node takes no new shards from 85% and no writes from 95%, so free some space"
	}
	return OK, detail
}

func checkInstallation(ctx context.Context, s *storage.Shop) (outcome, detail string) {
	state, err := status.Read(ctx, s, status.DefaultLimits)
	switch {
	case errors.Is(err, storage.ErrNotInstalled):
		return OK, fmt.Sprintf("nothing is installed under %q yet; `recs import` or `recs setup` does that", s.Names.Prefix)
	case err != nil:
		return Failed, advice.Word(err, advice.AsFlag)
	case !state.Healthy:
		return Failed, strings.Join(state.Problems, "; ")
	}
	return OK, fmt.Sprintf("%d order lines, %d lists, %d events", state.Counts.OrderItems, state.Counts.Lists, state.Counts.Events)
}
