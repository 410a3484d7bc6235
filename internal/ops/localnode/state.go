package localnode

import (
	"fmt"
	"os"

	"github.com/go-json-experiment/json"
)

// state is how the node was last started: as a process, or in a container. It is zero if the node never ran.
type state struct {
	Port      int    `json:"port"`
	PID       int    `json:"pid,omitzero"`
	Container string `json:"container,omitempty"`
}

func (s state) address() string {
	return fmt.Sprint("127.0.0.1:", s.Port)
}

func (s state) url() string {
	return "http://" + s.address()
}

func (n Node) statePath() string {
	return n.path("node.json")
}

// loadState takes a file that cannot be read for a node that never ran.
func (n Node) loadState() state {
	saved, err := os.ReadFile(n.statePath())
	if err != nil {
		return state{}
	}
	var last state
	if err := json.Unmarshal(saved, &last); err != nil {
		return state{}
	}
	return last
}

func (n Node) saveState(s state) error {
	encoded, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(n.statePath(), encoded, 0o600)
}
