package localnode

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// ElasticsearchImage is the local node where Docker answers.
const ElasticsearchImage = "elasticsearch:8.19.7"

// containerName is also that of the volume which holds the node's data.
const containerName = "recs-local"

// DockerAnswers reports whether there is a Docker engine, and not just its client.
func DockerAnswers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	version, err := docker(ctx, "version", "--format", "{{.Server.Version}}")
	return err == nil && version != ""
}

// docker runs one of its commands, and gives what that printed.
func docker(ctx context.Context, command string, arguments ...string) (string, error) {
	output, err := exec.CommandContext(ctx, "docker", append([]string{command}, arguments...)...).CombinedOutput()
	printed := strings.TrimSpace(string(output))
	if err != nil {
		return "", fmt.Errorf("docker %s: %w: %s", command, err, printed)
	}
	return printed, nil
}

func containerIsRunning(ctx context.Context, name string) bool {
	running, err := docker(ctx, "inspect", "--format", "{{.State.Running}}", name)
	return err == nil && running == "true"
}

func (n Node) startContainer(ctx context.Context, port int) (state, error) {
	started := state{Port: port, Container: containerName}
	// The data is in a volume, so the container can be made anew on whichever port is free. There may be no old one.
	_, _ = docker(ctx, "rm", containerName)
	_, err := docker(ctx, "run", "--detach",
		"--name", containerName,
		"--publish", started.address()+":9200",
		"--volume", containerName+":/usr/share/elasticsearch/data",
		"--env", "discovery.type=single-node",
		"--env", "xpack.security.enabled=false",
		"--env", "cluster.routing.allocation.disk.threshold_enabled=false",
		"--env", "ES_JAVA_OPTS="+n.heapOptions(),
		ElasticsearchImage)
	return started, err
}
