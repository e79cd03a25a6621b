// Package peer finds out who is at the other end of a local connection.
package peer

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Listen makes a socket with a new name in the abstract namespace, which leaves no file. Anyone can
// connect to it, so use Check.
func Listen() (net.Listener, error) { return net.Listen("unix", "@dap-numba-"+rand.Text()) }

// Check fails unless the other end belongs to our own user.
func Check(conn net.Conn) error {
	var user int
	var err error
	if _, isTCP := conn.(*net.TCPConn); isTCP {
		user, err = socketOwner(conn.RemoteAddr().(*net.TCPAddr).AddrPort(), conn.LocalAddr().(*net.TCPAddr).AddrPort())
	} else {
		var found *unix.Ucred
		if found, err = Credentials(conn); err == nil {
			user = int(found.Uid)
		}
	}
	if err == nil && user != os.Geteuid() {
		err = fmt.Errorf("it comes from user %d", user)
	}
	return err
}

// Credentials gives the process at the other end of a Unix socket.
func Credentials(conn net.Conn) (found *unix.Ucred, err error) {
	raw, err := conn.(*net.UnixConn).SyscallConn()
	if err != nil {
		return nil, err
	}
	failure := raw.Control(func(fd uintptr) { found, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) })
	return found, errors.Join(err, failure)
}

// socketOwner looks in the kernel's tables. A socket that has been closed has no owner there, and reads as root's.
func socketOwner(local, remote netip.AddrPort) (int, error) {
	const localField, remoteField, userField, inodeField = 1, 2, 7, 9
	is := func(field string, want netip.AddrPort) bool {
		return parseAddress(field) == netip.AddrPortFrom(want.Addr().Unmap(), want.Port())
	}
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		text, _ := os.ReadFile(table) // there may be no IPv6
		for line := range strings.Lines(string(text)) {
			if f := strings.Fields(line); len(f) > inodeField && f[inodeField] != "0" && is(f[localField], local) && is(f[remoteField], remote) {
				return strconv.Atoi(f[userField])
			}
		}
	}
	return 0, errors.New("its owner cannot be found")
}

// parseAddress reads hexadecimal words in the machine's order, a colon, and the port.
func parseAddress(field string) netip.AddrPort {
	words, portText, _ := strings.Cut(field, ":")
	var raw []byte
	for ; len(words) >= 8; words = words[8:] {
		word, _ := strconv.ParseUint(words[:8], 16, 32)
		raw = binary.NativeEndian.AppendUint32(raw, uint32(word))
	}
	addr, _ := netip.AddrFromSlice(raw) // an invalid one matches nothing
	port, _ := strconv.ParseUint(portText, 16, 16)
	return netip.AddrPortFrom(addr.Unmap(), uint16(port))
}
