// Package wire is Jupyter's messaging protocol: connection files, signed messages, and the ZeroMQ sockets that a
// kernel offers.
//
// zmq4's own sockets let one stalled or silent client hold up the rest. So it is used for single connections only,
// and each has its own goroutines and its own queue.
package wire

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"

	"github.com/dap-numba/dap-numba/internal/regularfile"
)

// Connection is the content of a connection file.
type Connection struct {
	Transport     string `json:"transport"`
	IP            string `json:"ip"`
	Key           string `json:"key"`
	Scheme        string `json:"signature_scheme"`
	ShellPort     int    `json:"shell_port"`
	StdinPort     int    `json:"stdin_port"`
	ControlPort   int    `json:"control_port"`
	IOPubPort     int    `json:"iopub_port"`
	HeartbeatPort int    `json:"hb_port"`
	CurveKey      string `json:"curve_secretkey,omitempty"`
}

// ReadConnection reads a connection file, and checks that a kernel can serve it.
func ReadConnection(path string) (Connection, error) {
	c := Connection{Transport: "tcp", Scheme: "hmac-sha256"}
	file, _, err := regularfile.Open(path)
	if err != nil {
		return c, fmt.Errorf("cannot read the connection file: %w", err)
	}
	defer func() { _ = file.Close() }()
	const largest = 1 << 20
	if err = json.NewDecoder(io.LimitReader(file, largest)).Decode(&c); err == nil {
		err = c.check()
	}
	if err != nil {
		return c, fmt.Errorf("the connection file %s cannot be used: %w", path, err)
	}
	return c, nil
}

func (c Connection) check() error {
	switch {
	case c.Transport != "tcp" && c.Transport != "ipc":
		return fmt.Errorf(`"transport" must be "tcp" or "ipc", not %q`, c.Transport)
	case c.IP == "":
		return errors.New(`it has no "ip"`)
	case min(c.ShellPort, c.StdinPort, c.ControlPort, c.IOPubPort, c.HeartbeatPort) <= 0:
		return errors.New("it must give all five ports")
	case hashes[c.Scheme] == nil:
		return fmt.Errorf("the signature scheme %q is not supported", c.Scheme)
	case c.CurveKey != "":
		return errors.New("it asks for CurveZMQ encryption, which this kernel lacks: use the ipc transport instead")
	}
	return nil
}

// Address gives a port's network and address, as package net has them.
func (c Connection) Address(port int) (network, address string) {
	if c.Transport == "ipc" {
		return "unix", fmt.Sprintf("%s-%d", c.IP, port)
	}
	host := cmp.Or(map[string]string{"*": "0.0.0.0"}[c.IP], c.IP)
	if net.ParseIP(host).To4() != nil { // or 0.0.0.0 would take in IPv6 too
		return "tcp4", net.JoinHostPort(host, strconv.Itoa(port))
	}
	return "tcp", net.JoinHostPort(host, strconv.Itoa(port))
}

func (c Connection) listen(port int) (net.Listener, error) {
	network, address := c.Address(port)
	if info, err := os.Lstat(address); network == "unix" && err == nil && info.Mode().Type() == os.ModeSocket {
		_ = os.Remove(address) // a kernel that was killed has left it. If it stays, Listen says so
	}
	return net.Listen(network, address)
}
