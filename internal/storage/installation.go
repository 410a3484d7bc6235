package storage

import (
	"context"
	"errors"
	"time"

	"recs/internal/base/advice"
	"recs/internal/base/rawjson"
	"recs/internal/cluster"
)

const (
	// Format is the version of stored data that this build reads and writes.
	Format = 2
	// Migrations is the number of migrations that this build knows. A new installation needs none of them.
	Migrations = 7
)

// Installation says that all that a shop needs is in place. Its Format is 0 until then.
type Installation struct {
	// Format is raised before the first migration to it, which makes older builds keep off.
	Format int `json:"format"`
	// Migrated is the number of migrations that are done.
	Migrated int `json:"migrated"`
	// HadFormat1 says that some events may still have the ids that format 1 gave them.
	HadFormat1 bool `json:"had_format_1,omitzero"`
	// Revision is that of the mappings, pipelines and transforms.
	Revision int    `json:"revision"`
	Layout   Layout `json:"layout"`
	// Elasticsearch says that the cluster may have transforms, enrich and random_sampler.
	Elasticsearch bool `json:"elasticsearch"`
	// ID is drawn only on Serverless, where no index shows its uuid.
	ID string `json:"id,omitempty"`
	// Policy is the enrich policy's name, if the cluster has enrich.
	Policy string `json:"policy,omitempty"`
	// NoTransforms is why the pivots are not installed.
	NoTransforms string `json:"no_transforms,omitempty"`
	// ChangedAt is when a definition that shapes orders was last written.
	ChangedAt time.Time `json:"changed_at"`
}

// Layout is what an operator may choose about the installation. Fields left out keep their last value.
type Layout struct {
	// Shards applies to indices made from now on.
	Shards int `json:"shards,omitzero"`
	// Replicas is nil for one replica wherever there is a second node.
	Replicas *int `json:"replicas,omitzero"`
	// Lifecycle names the shop's own lifecycle policy for new indices of events.
	Lifecycle string `json:"lifecycle,omitzero"`
}

// NeedsMigration reports whether what an older build stored is not yet wholly in this build's format.
func (i Installation) NeedsMigration() bool {
	return i.Format != 0 && i.Format < Format || i.Format == Format && i.Migrated < Migrations
}

// ErrNotInstalled means that the prefix has no indices in this cluster.
var ErrNotInstalled = errors.New("recs is not installed")

// NotInstalled is ErrNotInstalled with the way out.
func (s *Shop) NotInstalled() error {
	return advice.Errorf("%w under the prefix %q at %s; run `recs import FILE` or `recs setup`, or check %s and %s",
		ErrNotInstalled, s.Names.Prefix, s.Cluster(), advice.Named("url"), advice.Named("prefix"))
}

// LoadInstallation fails if there is none. Of one in a newer format, which may not decode, it gives just the format.
func (s *Shop) LoadInstallation(ctx context.Context) (Installation, error) {
	hits, err := s.client.Get(ctx, s.Installation.ref)
	if err != nil {
		return Installation{}, err
	}
	if hits[0] == nil {
		return Installation{}, s.NotInstalled()
	}
	installed := Installation{Format: int(rawjson.Field(hits[0].Source, "format").Int())}
	if installed.Format > Format {
		return installed, nil
	}
	err = hits[0].Decode(&installed)
	return installed, err
}

// Identity tells this installation from every other, from a restored copy too. It is empty if there is none.
func (s *Shop) Identity(ctx context.Context) (string, error) {
	indices, err := s.client.Indices(ctx, s.Names.State())
	if err != nil || len(indices) == 0 {
		return "", err
	}
	if uuid := indices[0].UUID(); uuid != "" {
		return uuid, nil
	}
	installed, err := s.Installation.Load(ctx)
	return installed.ID, err
}

// CheckInstalled fails for a shop that is not installed, where a write
// would make an index that recs does not know for its own.
func (s *Shop) CheckInstalled(ctx context.Context) error {
	version, err := s.Installation.Version(ctx)
	if err == nil && version == (cluster.Version{}) {
		return s.NotInstalled()
	}
	return err
}
