package storage

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
)

// Process is a running recs, as others know it.
type Process struct {
	Host string `json:"host"`
	PID  int    `json:"pid"`
	// Namespace tells apart the machines, boots and containers in which a PID means the same. It may be empty.
	Namespace string `json:"namespace,omitempty"`
}

// ThisProcess is the caller's.
var ThisProcess = sync.OnceValue(func() Process {
	host, _ := os.Hostname()
	process := Process{Host: host, PID: os.Getpid()}
	boot, bootErr := os.ReadFile("/proc/sys/kernel/random/boot_id")
	namespace, namespaceErr := os.Readlink("/proc/self/ns/pid")
	if bootErr == nil && namespaceErr == nil {
		process.Namespace = strings.TrimSpace(string(boot)) + " " + namespace
	}
	return process
})

func (p Process) String() string {
	return fmt.Sprintf("process %d on %s", p.PID, p.Host)
}

// HasEnded is true only where that is certain, which spares waiting out the process's silence.
func (p Process) HasEnded() bool {
	this := ThisProcess()
	if p.Namespace == "" || p.Namespace != this.Namespace || p.Host != this.Host {
		return false
	}
	return errors.Is(syscall.Kill(p.PID, 0), syscall.ESRCH)
}
