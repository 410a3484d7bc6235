package migrate_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/storage"
	"recs/internal/storage/migrate"
)

// shop notes what is done to it.
type shop struct {
	installed storage.Installation
	held      int
	done      []string
	failAt    string
}

func (s *shop) Load(context.Context) (storage.Installation, error) { return s.installed, nil }

func (s *shop) Update(_ context.Context, change func(*storage.Installation)) (storage.Installation, error) {
	change(&s.installed)
	return s.installed, nil
}

func (s *shop) Hold(ctx context.Context, _ storage.Lease, work func(context.Context) error) error {
	s.held++
	defer func() { s.held-- }()
	return work(ctx)
}

func (s *shop) step(name string) func(context.Context) error {
	return func(context.Context) error {
		if s.held == 0 || name == s.failAt {
			return errors.New("cut short")
		}
		s.done = append(s.done, name)
		s.installed.Format = storage.Format
		return nil
	}
}

func (s *shop) migrate() error {
	plan := migrate.Plan{Define: s.step("define")}
	for number := range storage.Migrations {
		name := string(rune('a' + number))
		plan.Migrations = append(plan.Migrations, migrate.Migration{What: name, Run: s.step(name)})
	}
	s.done = nil
	return plan.Run(context.Background(), s, s)
}

func TestARerunTakesUpWhereTheLastStopped(t *testing.T) {
	s := &shop{installed: storage.Installation{Format: 1}, failAt: "c"}
	require.ErrorContains(t, s.migrate(), "cut short")
	assert.Equal(t, []string{"define", "a", "b"}, s.done)
	assert.True(t, s.installed.NeedsMigration())

	s.failAt = ""
	require.NoError(t, s.migrate())
	assert.Equal(t, []string{"define", "c", "d"}, s.done[:3])
	assert.False(t, s.installed.NeedsMigration())

	require.NoError(t, s.migrate())
	assert.Empty(t, s.done)
}

func TestNothingIsDoneToAShopThatIsAbsentOrNewer(t *testing.T) {
	for _, format := range []int{0, storage.Format + 1} {
		s := &shop{installed: storage.Installation{Format: format}}
		require.NoError(t, s.migrate())
		assert.Empty(t, s.done)
	}
}
