// Package doctor checks that recs can work on a cluster, and says how to mend what cannot.
package doctor

import (
	"context"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/lists/settings"
	"recs/internal/lists/syncer"
	"recs/internal/ops/roles"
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

func (r *Report) add(check Check) {
	r.Checks = append(r.Checks, check)
	if check.Outcome == Failed {
		r.Healthy = false
	}
}

// Run fails only if the cluster cannot be reached. found sees each check as it ends.
func Run(ctx context.Context, shop *storage.Shop, found func(Check)) (Report, error) {
	client := shop.Client()
	server, serverErr := client.Server(ctx)
	if serverErr != nil && !cluster.IsDenied(serverErr) {
		return Report{}, serverErr
	}
	report := Report{Healthy: true}
	add := func(name string, result verdict) {
		check := Check{Name: name, Outcome: result.outcome, Detail: result.detail}
		report.add(check)
		found(check)
	}
	readStatus := func(ctx context.Context) (status.Status, error) {
		return status.Read(ctx, shop, status.DefaultLimits, advice.AsFlag)
	}

	own := checkOwnIndex(ctx, shop)
	privileges := checkPrivileges(ctx, client, server, roles.Target{Names: shop.Names, Products: own.names})
	if serverErr != nil {
		add("privileges", fail(privileges.detail))
		add("version", fail(word(serverErr)))
		return report, nil
	}
	add("version", checkVersion(server))
	add("privileges", privileges)
	if own.names != nil {
		add("products index", own.verdict)
	}
	if !server.Serverless {
		add("disk", checkDisk(ctx, client))
	}
	add("installation", checkInstallation(ctx, readStatus, shop.Names))
	add("builtin engine", judgeSelfTest(SelfTest(ctx, shop, settings.EngineBuiltin), Failed))
	if !server.Elasticsearch || server.Serverless {
		return report, nil
	}

	// Without transforms the lists still come from the builtin engine, so their failure is only a warning.
	failure := ProveTransforms(ctx, shop)
	add("transform engine", judgeSelfTest(failure, Warning))
	if err := recordSelfTest(ctx, shop, server, failure); err != nil {
		return Report{}, err
	}
	return report, nil
}

// recordSelfTest tells later syncs whether they may choose the transform engine.
func recordSelfTest(ctx context.Context, shop *storage.Shop, server cluster.Server, failure error) error {
	_, err := install.Open(ctx, shop)
	hasPlaceForIt := err == nil
	if !hasPlaceForIt {
		return nil
	}
	_, err = syncer.RecordSelfTest(ctx, shop, server, failure)
	// The check of the privileges has told of a user who may not write.
	if cluster.IsDenied(err) {
		return nil
	}
	return err
}
