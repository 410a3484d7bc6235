package tail_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"

	"recs/internal/files/input"
)

func following(t *testing.T) *rig {
	t.Helper()
	r := newRig(t, t.TempDir())
	r.start()
	t.Cleanup(r.stop)
	return r
}

func (r *rig) restart() {
	r.stop()
	r.start()
}

// eachRotation runs a test with each kind of rotation, while the follower runs and while it is stopped.
func eachRotation(t *testing.T, test func(t *testing.T, r *rig, rotate func())) {
	t.Helper()
	for name, rotation := range rotations {
		t.Run(name+" while running", func(t *testing.T) {
			r := following(t)
			test(t, r, func() { rotation(r) })
		})
		t.Run(name+" while stopped", func(t *testing.T) {
			r := following(t)
			test(t, r, func() {
				r.stop()
				rotation(r)
				r.write("")
				r.start()
			})
		})
	}
}

func TestALogWithAConstantFirstLineSurvivesRotation(t *testing.T) {
	eachRotation(t, func(t *testing.T, r *rig, rotate func()) {
		r.write(numbers(0, 1))
		assert.Equal(t, "1:0 2:1", r.drained())
		r.write(numbers(2))
		rotate()
		r.write(numbers(0, 3, 4, 5))
		assert.Equal(t, "3:2 1:0 2:3 3:4 4:5", r.drained())
		assert.Empty(t, r.drained())
	})
}

func TestALogOfLikeLinesSurvivesRotation(t *testing.T) {
	eachRotation(t, func(t *testing.T, r *rig, rotate func()) {
		for _, lines := range []int{100, 100, 2000} {
			r.write(strings.Repeat(numbers(0), lines))
			assert.Len(t, r.drain(), lines)
			r.write(strings.Repeat(numbers(0), 50))
			rotate()
			r.write(strings.Repeat(numbers(0), 3000))
			assert.Len(t, r.drain(), 3050)
		}
	})
}

func TestACopyThatOverwritesALikeOneIsRead(t *testing.T) {
	r := following(t)
	for _, lines := range []int{10, 10, 15} {
		require.NoError(t, os.WriteFile(r.numbered(1), []byte(strings.Repeat(numbers(0), lines)), 0o600))
		r.touch(r.numbered(1))
		assert.Len(t, r.drain(), lines)
	}
}

func TestALastLineComesOnceItIsWhole(t *testing.T) {
	r := following(t)
	r.write(`{"n":1,"a":{}`)
	assert.Empty(t, r.drained())
	r.write(`}`)
	assert.Equal(t, "1:1", r.drained())
	r.restart()
	r.write("\r")
	assert.Empty(t, r.drained())
	r.write("\n" + `{"events":[{"n":2}]}`)
	assert.Equal(t, "2:2", r.drained())
	r.write(numbers(3, 4))
	assert.Equal(t, "2:3 3:4", r.drained(), "a writer that began again without a line end")
}

func TestALastLineComesOnceItsFileIsFinished(t *testing.T) {
	eachRotation(t, func(t *testing.T, r *rig, rotate func()) {
		r.write(numbers(1) + `{"n":2}`)
		rotate()
		r.write(numbers(3) + `{"n":`)
		assert.Equal(t, "1:1 2:2 1:3", r.drained())
		rotate()
		r.write(numbers(4))
		assert.Equal(t, "2! 1:4", r.drained())
		assert.Empty(t, r.drained())
	})
}

func TestAWriterMayGoOnInTheRenamedFile(t *testing.T) {
	r := following(t)
	r.write(numbers(1) + `{"n":`)
	r.rename()
	r.write("")
	r.date(r.numbered(1), time.Now())
	assert.Equal(t, "1:1", r.drained())
	r.appendTo(r.numbered(1), "2}\n")
	r.write(numbers(3))
	assert.Equal(t, "2:2 1:3", r.drained())
	assert.Empty(t, r.drained())
	r.appendTo(r.numbered(1), numbers(4))
	assert.Equal(t, "3:4", r.drained())
}

func TestALogIsFinishedWhereverItGoes(t *testing.T) {
	for name, away := range map[string]func(r *rig) error{
		"deleted":           func(r *rig) error { return os.Remove(r.path) },
		"to another folder": func(r *rig) error { return os.Rename(r.path, filepath.Join(t.TempDir(), "old")) },
		"to an odd name, while stopped": func(r *rig) error {
			r.stop()
			defer r.start()
			return os.Rename(r.path, r.path+".previous")
		},
	} {
		r := following(t)
		r.write(numbers(1))
		assert.Equal(t, "1:1", r.drained())
		r.write(numbers(2))
		require.NoError(t, away(r))
		r.write(numbers(1, 3))
		assert.Equal(t, "2:2 1:1 2:3", r.drained(), name)
	}
}

func TestALinkToTheCurrentFileIsReadOnce(t *testing.T) {
	r := following(t)
	for day, want := range []string{"1:0", "1:1"} {
		dated := filepath.Join(filepath.Dir(r.path), fmt.Sprintf("clicks-2026030%d.log", day+1))
		r.appendTo(dated, numbers(day))
		require.NoError(t, os.Remove(r.path))
		require.NoError(t, os.Symlink(dated, r.path))
		assert.Equal(t, want, r.drained())
	}
}

func TestFilesRotatedBeforeFollowingBeganAreNotRead(t *testing.T) {
	r := newRig(t, t.TempDir())
	r.tick = time.Millisecond
	r.appendTo(r.numbered(1), numbers(1))
	r.write(numbers(2))
	r.start()
	defer r.stop()
	assert.Equal(t, "1:2", r.drained())
}

func TestRecordsComeAgainAfterAFailedDelivery(t *testing.T) {
	r := following(t)
	r.write(numbers(1))
	r.drain()
	r.write(numbers(2, 3))
	var refused []input.Record
	require.ErrorIs(t, r.log.Drain(func(batch []input.Record) error {
		refused = batch
		return errRefused
	}), errRefused)
	r.restart()
	assert.Len(t, refused, 2)
	assert.Equal(t, refused, r.drain())
}

func TestALongLogIsNotReadAgainWhileItIsRotated(t *testing.T) {
	r := following(t)
	for n := range 100 {
		r.write(fmt.Sprintf("{\"n\":%d,\"pad\":%q}\n", n, strings.Repeat("x", 20_000)))
	}
	assert.Len(t, r.drain(), 100)
	r.write(numbers(100))
	content := r.content(r.path)
	for _, copied := range []int{0, 1000, len(content)} {
		require.NoError(t, os.WriteFile(r.numbered(1), content[:copied], 0o600))
		assert.Empty(t, r.drained(), "while it is copied")
	}
	r.touch(r.numbered(1))
	require.NoError(t, os.Truncate(r.path, 0))
	assert.Equal(t, "101:100", r.drained())

	packed := gzipped(content)
	require.NoError(t, os.WriteFile(r.numbered(1)+".gz", packed[:len(packed)/2], 0o600))
	r.write(numbers(101))
	assert.Equal(t, "1:101", r.drained(), "while it is compressed")
	r.compress(r.numbered(1), false)
	assert.Empty(t, r.drained())
}

func TestADamagedRotatedFileIsOneBadRecord(t *testing.T) {
	r := following(t)
	packed := gzipped([]byte(numbers(1, 2)))
	require.NoError(t, os.WriteFile(r.numbered(1)+".gz", packed[:len(packed)-4], 0o600))
	r.write(numbers(3))
	assert.Empty(t, r.drained(), "it may still be being written")
	r.touch(r.numbered(1) + ".gz")
	assert.Equal(t, "1:1 2:2 3! 1:3", r.drained())
	assert.Empty(t, r.drained())
}

func heapInUse() uint64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestALineOverTheLimitIsOneBadRecordWhileItGrows(t *testing.T) {
	r := following(t)
	megabyte := strings.Repeat("x", 1<<20)
	r.write(numbers(1) + `{"pad":"` + megabyte)
	records := r.drain()
	require.Len(t, records, 2)
	assert.ErrorContains(t, records[1].Err, "limit of 1 MiB")
	assert.Less(t, len(records[1].JSON), 2000)
	for range 3 {
		r.write(megabyte + `{"n":9}`)
		assert.Empty(t, r.drained())
		r.restart()
	}
	r.write("\"}\n" + numbers(2))
	assert.Equal(t, "3:2", r.drained())
}

func TestALongWrapperComesInBatchesOnceItIsWhole(t *testing.T) {
	const inner = 40_000
	r := following(t)
	r.write(`{"events":[`)
	for range inner / 1000 {
		r.write(strings.Repeat(`{"pad":"`+strings.Repeat("x", 1000)+`"},`, 1000))
	}
	assert.Empty(t, r.drained())
	r.write(`{"n":1}]}`)
	before := heapInUse()
	var count int
	var last input.Record
	require.NoError(t, r.log.Drain(func(batch []input.Record) error {
		assert.Less(t, heapInUse(), before+25<<20)
		count += len(batch)
		last = batch[len(batch)-1]
		return nil
	}))
	assert.Equal(t, inner+1, count)
	assert.Equal(t, r.imported()[inner], last)
}

func TestAPlaceInFormat1ResumesWithoutLoss(t *testing.T) {
	for name, rotation := range rotations {
		r := newRig(t, t.TempDir())
		r.appendTo(r.numbered(1), numbers(9))
		r.write(numbers(0, 1))
		// The log was partly read, long after it was written.
		r.clock = r.clock.Add(time.Hour)
		place := fmt.Sprintf(`{"head":%d,"offset":8,"lines":1,"at":%q}`,
			xxh3.HashString(`{"n":0}`)|1, r.clock.Format(time.RFC3339Nano))
		placePath := filepath.Join(r.stateDir, fmt.Sprintf("follow-%016x", xxh3.HashString("key"+r.path)))
		require.NoError(t, os.Mkdir(r.stateDir, 0o700))
		require.NoError(t, os.WriteFile(placePath, []byte(place), 0o600))
		rotation(r)
		r.write(numbers(0, 2))
		r.start()
		assert.Equal(t, "1:0 2:1 1:0 2:2", r.drained(), name)
		r.restart()
		assert.Empty(t, r.drained(), name)
		r.stop()
	}
}
