package install

import (
	"context"
	"fmt"
	"strconv"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/storage"
)

// NoPivotsOnServerless is why the transform engine is not offered there.
const NoPivotsOnServerless = "Serverless lacks scripted_metric, which the pivots need"

// managedOnServerless are the index settings of recs that Serverless keeps to itself, and refuses.
var managedOnServerless = []string{
	"number_of_shards", "number_of_replicas", "auto_expand_replicas", "search.idle.after",
}

// checkLayout refuses a choice that the server does not offer.
func checkLayout(layout storage.Layout, server cluster.Server, names storage.Names) error {
	const managed = "Serverless chooses shards and replicas itself; leave out %s"
	switch {
	case layout.Lifecycle != "" && !server.Elasticsearch:
		return advice.Errorf("%s is for Elasticsearch; on OpenSearch, give your ISM policy an ism_template for %s",
			advice.Named("lifecycle"), names.Events())
	case !server.Serverless:
		return nil
	case layout.Shards != 0:
		return advice.Errorf(managed, advice.Named("shards"))
	case layout.Replicas != nil:
		return advice.Errorf(managed, advice.Named("replicas"))
	case layout.Lifecycle != "":
		return advice.Errorf("Serverless has no lifecycle policies; leave out %s, and give `recs serve` a %s",
			advice.Named("lifecycle"), advice.Named("retention"))
	}
	return nil
}

// runInZones is run, and once more with a copy for each zone if the cluster insists on that.
// Its refusal tells the number of zones, which to ask for would take a further privilege.
func (in *installer) runInZones(ctx context.Context, layout storage.Layout) (Result, error) {
	result, err := in.run(ctx, layout)
	zones := cluster.ZonesWanted(err)
	if zones == 0 {
		return result, err
	}
	if in.result.Layout.Replicas != nil {
		return Result{}, advice.Errorf("the cluster wants as many copies of an index in each of its %d zones; use %s",
			zones, advice.Set("replicas", strconv.Itoa(zones-1)))
	}
	again := newInstaller(in.shop)
	again.upgrade = in.upgrade
	// What was made before the refusal, such as the template, must fit the zones too.
	again.relayout = true
	again.define.zones = zones
	return again.run(ctx, layout)
}

// replicaRange is the default: one replica, or one in each further zone, as far as there are nodes.
func (d definitions) replicaRange() string {
	return fmt.Sprintf("0-%d", max(d.zones-1, 1))
}
