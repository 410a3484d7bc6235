package cli_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTypedFlagsThatHaveNoEffectAreRefused(t *testing.T) {
	for line, want := range map[string]string{
		"report shops --interval day":                   "--interval has no effect on shops; it is for",
		"report shops --by shop":                        "--by has no effect on shops; it is for",
		"report trend --limit 20":                       "--limit has no effect on trend; it is for searches, ",
		"report overview --limit 5":                     "--limit has no effect on overview",
		"report searches --format csv --json":           "--format has no effect with --json",
		"facets shop --format table --json":             "--format has no effect with --json",
		"facets shop --exact --sample 100":              "--sample has no effect with --exact",
		"facets shop --sum page --format csv":           "--sum has no effect with --format csv",
		"recommend A --sheet Orders":                    "--sheet has no effect without --file",
		"recommend A --catalog o.csv":                   "--catalog has no effect without --file",
		"recommend A --window 30d":                      "--window has no effect on stored lists",
		"recommend A --live --ranking llr":              "--ranking has no effect with --live",
		"recommend A --live --file o.csv":               "--live has no effect with --file",
		"recommend A --file o.csv --engine builtin":     "--engine has no effect here",
		"recommend A --file o.csv --half-life 30d":      "--half-life has no effect without --ranking weighted",
		"export --timezone UTC":                         "--timezone has no effect without --file",
		"export --ranking llr":                          "--ranking has no effect on stored lists",
		"export --format csv --json":                    "--format has no effect with --json",
		"export --file o.csv --products-index shop":     "--products-index has no effect with --file",
		"evaluate --column order=Ticket":                "--column has no effect without --file",
		"evaluate --file o.csv --no-patch":              "--no-patch has no effect here",
		"sync --min-gap 5s":                             "--min-gap has no effect without --watch",
		"sync --min-gap 5s --schedule @hourly":          "--min-gap has no effect with --schedule",
		"sync --watch --schedule @hourly":               "--watch has no effect with --schedule",
		"setup --print --window 30d":                    "--window has no effect with --print",
		"replay backup --data-dir data":                 "--data-dir has no effect when archives are named",
		"import o.csv --window 30d":                     "--window has no effect without --sync",
		"import o.csv --follow --sync":                  "--sync has no effect with --follow",
		"import o.csv --follow --sheet Clicks":          "--sheet has no effect on events",
		"import products o.csv --source web":            "--source has no effect on anything but orders",
		"import shops o.csv --keep city":                "--keep has no effect on anything but orders and events",
		"serve --hide A":                                "--hide has no effect without --sync",
		"serve --sync --schedule @hourly --min-gap 5s":  "--min-gap has no effect with --schedule",
		"demo --no-serve --listen 127.0.0.1:0":          "--listen has no effect with --no-serve",
		"demo --prefix shop":                            "--prefix has no effect on the demo",
		"status --url http://127.0.0.1:1 --cloud-id x":  "--url has no effect with --cloud-id",
		"status --api-key k --username me --password p": "--username has no effect with an API key",
	} {
		result := check(t, "", line)
		assert.Equal(t, exitUsage, result.code, line)
		assert.Contains(t, result.stderr, want, line)
	}
}

func TestTypedFlagsThatHaveAnEffectAreTaken(t *testing.T) {
	for _, line := range []string{
		"report trend --interval day --by shop --timezone Europe/Berlin",
		"report searches --since 1h --limit 5 --format json --json",
		"report searches --since 7d --compare year",
		"facets shop --exact=false --sample 100",
		"recommend A --hide B --products-index shop",
		"recommend A --live --window 30d --min-count 2",
		"recommend A --file o.csv --ranking weighted --half-life 30d --timezone UTC",
		"recommend A --file o.csv --half-life 0 --size-penalty 0",
		"export --json",
		"evaluate --window 30d --half-life 30d",
		"sync --watch --min-gap 5s",
		"setup --print --prefix shop --products-id-field sku --shards 3",
		"replay --since 1h --timezone Europe/Athens --data-dir data",
		"forget 42 --yes",
	} {
		result := check(t, "", line)
		assert.NotEqual(t, exitUsage, result.code, "%s: %s", line, result.stderr)
	}
}

func TestConfiguredValuesAreNeverRefusedForHavingNoEffect(t *testing.T) {
	const yaml = `{limit: 5, interval: day, by: shop, compare: year, timezone: UTC, exact: true, sample: 100,
  json: true, format: csv, sum: [page], sheet: Orders, catalog: o.csv, engine: builtin, no-patch: true,
  window: 30d, half-life: 30d, live: true, watch: true, schedule: "@hourly", min-gap: 5s, prefix: shop}`
	for _, line := range []string{
		"report overview", "report sales", "report trend", "facets shop", "facets shop --sample 5", "recommend A",
		"recommend A --file o.csv", "export", "evaluate", "sync", "sync --watch", "setup --print", "local status",
	} {
		result := check(t, yaml, line)
		assert.NotEqual(t, exitUsage, result.code, "%s: %s", line, result.stderr)
	}
}

func TestATypedFlagBeatsAConfiguredRival(t *testing.T) {
	ctx := t.Context()
	assert.Contains(t, run(ctx, t, "json: true", "export --file o.csv --format csv").stdout, "product_id,rank")
	assert.Contains(t, run(ctx, t, "format: csv", "export --file o.csv --json").stdout, `{"product_id":"A"`)
	assert.Contains(t, run(ctx, t, "live: true", "recommend A --file o.csv").stdout, "bought_together")
	assert.Contains(t, run(ctx, t, "file: o.csv", "recommend A --live").stderr, "cannot reach the cluster")
}
