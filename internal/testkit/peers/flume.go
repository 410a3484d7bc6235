package peers

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

// FlumeClasspath holds Flume, and the programs of acceptance/peers/flume, compiled.
func FlumeClasspath(tb testing.TB) string {
	tb.Helper()
	folder := testkit.Root("acceptance", "peers", "flume")
	jars := Classpath(tb, filepath.Join(folder, "pom.xml"))
	sources, err := filepath.Glob(filepath.Join(folder, "*.java"))
	require.NoError(tb, err)
	var checksum uint32
	for _, source := range sources {
		content, err := os.ReadFile(source)
		require.NoError(tb, err)
		checksum = crc32.Update(checksum, crc32.IEEETable, content)
	}
	classes := Installed(tb, fmt.Sprintf("flume-classes-%08x", checksum), func(dir string) {
		Run(tb, "javac", append([]string{"-proc:none", "-cp", jars, "-d", dir}, sources...)...)
	})
	return classes + string(os.PathListSeparator) + jars
}

// FlumeWay is a way to send to an Avro source.
type FlumeWay string

// The ways to send.
const (
	// FlumeAppendBatch and FlumeAppend are calls of Flume's RPC client.
	FlumeAppendBatch FlumeWay = "appendBatch"
	FlumeAppend      FlumeWay = "append"
	// FlumeAgent is an embedded agent. What it acknowledges is only in its channel, and it runs until it is stopped.
	FlumeAgent FlumeWay = "agent"
	// FlumeWithCertificate is Avro's client with Flume's protocol, which takes its keys from JavaOptions.
	FlumeWithCertificate FlumeWay = "certificate"
)

// FlumeOptions say what a FlumeSender sends. Only Address is needed.
type FlumeOptions struct {
	// Address is on loopback. Nothing need listen there yet.
	Address string
	// Name begins each event's id, which is under "body.eventid" in the archive's event.
	Name string
	Way  FlumeWay
	// Events is how many to send, unless the sender is stopped first.
	Events    int
	BatchSize int
	// Pause follows each batch.
	Pause time.Duration
	// Spoil adds FlumeBadEvents to each batch.
	Spoil bool
	// Settings are Flume's own, such as "compression-type=deflate".
	Settings    []string
	JavaOptions []string
}

// FlumeBadEvents is how many bad events a spoilt batch has.
const FlumeBadEvents = 4

// FlumeSender sends a shop's searches and clicks, each batch again and again until it is acknowledged.
type FlumeSender struct {
	*Process
	stopFile string
}

// StartFlumeSender returns at once.
func StartFlumeSender(tb testing.TB, options FlumeOptions) *FlumeSender {
	tb.Helper()
	const defaultEvents, defaultBatchSize = 100_000, 100
	_, port, err := net.SplitHostPort(options.Address)
	require.NoError(tb, err)
	stopFile := filepath.Join(tb.TempDir(), "stop")
	arguments := []string{
		"-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", FlumeClasspath(tb),
		"-Dport=" + port,
		"-DstopFile=" + stopFile,
		"-Dname=" + cmp.Or(options.Name, "click"),
		fmt.Sprint("-Dway=", cmp.Or(options.Way, FlumeAppendBatch)),
		fmt.Sprint("-Devents=", cmp.Or(options.Events, defaultEvents)),
		fmt.Sprint("-DbatchSize=", cmp.Or(options.BatchSize, defaultBatchSize)),
		fmt.Sprint("-DpauseMillis=", options.Pause.Milliseconds()),
		fmt.Sprint("-Dspoil=", options.Spoil),
	}
	arguments = append(arguments, options.JavaOptions...)
	arguments = append(arguments, "Sender")
	arguments = append(arguments, options.Settings...)
	return &FlumeSender{Process: Start(tb, exec.CommandContext(tb.Context(), "java", arguments...)), stopFile: stopFile}
}

// Acknowledged gives the ids of the events that were acknowledged so far.
func (s *FlumeSender) Acknowledged() []string {
	var ids []string
	for line := range strings.Lines(s.Output()) {
		id, isAcknowledgement := strings.CutPrefix(line, "acknowledged ")
		if isAcknowledgement && strings.HasSuffix(id, "\n") {
			ids = append(ids, strings.TrimSpace(id))
		}
	}
	return ids
}

// Failures counts the attempts that failed so far.
func (s *FlumeSender) Failures() int {
	return strings.Count(s.Output(), "failed: ")
}

// AwaitMore returns once so many further events are acknowledged.
func (s *FlumeSender) AwaitMore(events int) {
	s.tb.Helper()
	wanted := len(s.Acknowledged()) + events
	s.Await(func() bool { return len(s.Acknowledged()) >= wanted })
}

// Wait returns once all is sent, with the ids that were acknowledged.
func (s *FlumeSender) Wait() []string {
	s.tb.Helper()
	select {
	case <-s.exited:
	case <-time.After(startLimit):
		s.Kill()
	}
	output := s.Output()
	require.True(s.tb, s.command.ProcessState.Success(), output[max(0, len(output)-shownBytes):])
	return s.Acknowledged()
}

// Stop is Wait, but the batch under way is the last. So every event that was sent has been acknowledged.
func (s *FlumeSender) Stop() []string {
	s.tb.Helper()
	require.NoError(s.tb, os.WriteFile(s.stopFile, nil, 0o644))
	return s.Wait()
}
