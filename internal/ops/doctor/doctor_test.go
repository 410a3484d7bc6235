package doctor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/cluster"
	"recs/internal/ops/doctor"
)

func TestReleasesWithEnrichFaults(t *testing.T) {
	for version, want := range map[string]string{
		"7.17.0": doctor.Failed, "8.9.0": doctor.Failed, "8.9.1": doctor.OK, "8.19.7": doctor.OK, "9.0.6": doctor.Warning, "9.0.7": doctor.OK, "9.1.3": doctor.Warning, "9.1.4-SNAPSHOT": doctor.OK,
	} {
		got, _ := doctor.CheckVersion(cluster.Server{Elasticsearch: true, Version: version})
		assert.Equal(t, want, got, version)
	}
}
