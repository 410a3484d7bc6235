package bench_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
	"recs/internal/testkit/peers"
)

const (
	flumeConnections = 8
	// flumeWarmSeconds are not counted, so that both JVMs have compiled their code.
	flumeWarmSeconds = 15
	flumeSeconds     = 10
)

// flumeCollector syncs each batch to its file channel before it answers, as recs does to its archive.
// The channel has room for the whole run, so it never makes a sender wait for the sink.
const flumeCollector = `
collector.sources = in
collector.sources.in.type = avro
collector.sources.in.bind = 127.0.0.1
collector.sources.in.port = %[1]d
collector.sources.in.channels = disk
collector.channels = disk
collector.channels.disk.type = file
collector.channels.disk.checkpointDir = %[2]s/checkpoint
collector.channels.disk.dataDirs = %[2]s/data
collector.channels.disk.capacity = 10000000
`

const flumeNullSink = `
collector.sinks = out
collector.sinks.out.type = null
collector.sinks.out.channel = disk
collector.sinks.out.batchSize = 1000
`

// flumeIntake is what a collector took from the load.
type flumeIntake struct {
	perSecond float64
	// loadCores were taken by the load itself. Near 1, it may have been the limit.
	loadCores float64
}

// BenchmarkFlume sends the same load to recs and to Flume's own collector. The goal is twice the events a second of
// Flume with a null sink. That sink does read the channel, which recs with no cluster is spared, so Flume is also
// timed with no sink, and recs while it indexes on the same cores.
func BenchmarkFlume(b *testing.B) {
	r := newRig(b)
	withNullSink := r.loadFlume(flumeNullSink)
	withNoSink := r.loadFlume("")
	alone := r.loadRecsAsFlume("--url", testkit.DeadURL(b))
	r.recs("setup")
	indexing := r.loadRecsAsFlume()

	r.reportIntake("no cluster beside a null sink", alone, withNullSink)
	r.reportIntake("no cluster beside no sink", alone, withNoSink)
	r.reportIntake("indexing beside a null sink", indexing, withNullSink)
}

func (r *rig) reportIntake(name string, ours, baseline flumeIntake) {
	r.metrics(name, map[string]float64{
		"events/s":            ours.perSecond,
		"load-cores":          ours.loadCores,
		"baseline-events/s":   baseline.perSecond,
		"baseline-load-cores": baseline.loadCores,
		"times":               ours.perSecond / baseline.perSecond,
	})
}

func (r *rig) loadRecsAsFlume(flags ...string) flumeIntake {
	dir := filepath.Join(r.dir, "recs-data")
	defer os.RemoveAll(dir)
	port := peers.FreePort(r.b)
	_, stop := r.serve(append(flags, "--data-dir", dir, "--flume-listen", fmt.Sprint("127.0.0.1:", port))...)
	defer stop()
	return r.sendFlumeLoad(port)
}

func (r *rig) loadFlume(sink string) flumeIntake {
	dir := filepath.Join(r.dir, "flume-data")
	defer os.RemoveAll(dir)
	port := peers.FreePort(r.b)
	configuration := r.generate("flume.properties", func(out io.Writer) {
		fmt.Fprintf(out, flumeCollector, port, dir)
		fmt.Fprint(out, sink)
	})
	flume := peers.Start(r.b, exec.CommandContext(r.b.Context(), "java", "-Xms512m", "-Xmx512m", "-XX:+UseParallelGC",
		"-cp", peers.FlumeClasspath(r.b), "org.apache.flume.node.Application",
		"--name", "collector", "--conf-file", configuration, "--no-reload-conf"))
	defer flume.Kill()
	flume.Await(func() bool {
		connection, err := new(net.Dialer).DialContext(r.b.Context(), "tcp", fmt.Sprint("127.0.0.1:", port))
		return err == nil && connection.Close() == nil
	})
	return r.sendFlumeLoad(port)
}

// sendFlumeLoad has Flume's client send batches of 100 to a port on loopback, and expects none to fail.
func (r *rig) sendFlumeLoad(port int) flumeIntake {
	printed := peers.Run(r.b, "java", "-Xmx256m", "-XX:+UseSerialGC", "-cp", peers.FlumeClasspath(r.b),
		fmt.Sprint("-Dport=", port),
		fmt.Sprint("-Dconnections=", flumeConnections),
		fmt.Sprint("-DwarmSeconds=", flumeWarmSeconds),
		fmt.Sprint("-Dseconds=", flumeSeconds),
		"Load")
	_, result, _ := strings.Cut(printed, "result ")
	var intake flumeIntake
	_, err := fmt.Sscan(result, &intake.perSecond, &intake.loadCores)
	require.NoError(r.b, err, printed)
	return intake
}
