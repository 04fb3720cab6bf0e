package testbin

import (
	"fmt"
	"math/rand/v2"
	"net"
	"sync/atomic"
)

// These ports lie below those that the kernel hands out for port 0 and for outgoing connections.
const (
	firstFixedPort = 20_000
	fixedPorts     = 12_000
)

// Each process starts at a random port and counts up, so it gives none out twice.
var (
	fixedPortOffset = rand.Uint32N(fixedPorts)
	fixedPortsTried atomic.Uint32
)

// FixedAddr returns a free loopback address that stays free while nothing listens on it. A server
// that is started again at its address needs one: a port that the kernel chose may be taken meanwhile.
func FixedAddr() string {
	for range fixedPorts {
		port := firstFixedPort + (fixedPortOffset+fixedPortsTried.Add(1))%fixedPorts
		addr := fmt.Sprintf("127.0.0.1:%d", port)
		listener, err := net.Listen("tcp", addr)
		if err == nil {
			_ = listener.Close() // Nobody has connected.
			return addr
		}
	}
	panic("testbin: no loopback port is free")
}
