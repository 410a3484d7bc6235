package localnode

import (
	"cmp"
	"net"
)

// usualPort is not 9200, which may be another cluster's.
const usualPort = 9250

// choosePort keeps the node's last port if it can.
func (n Node) choosePort(last state) int {
	return FreePort(cmp.Or(last.Port, n.Port, usualPort))
}

// FreePort is the first loopback port from wanted on that nothing listens on, or wanted if none is near.
func FreePort(wanted int) int {
	const tries = 100
	for port := wanted; port < wanted+tries; port++ {
		if isFree(port) {
			return port
		}
	}
	return wanted
}

func isFree(port int) bool {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return false
	}
	_ = listener.Close()
	return true
}
