package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/dap-numba/dap-numba/internal/launch/peer"
)

// listen gives each connection an adapter process, since one can debug only one program.
func listen(ctx context.Context, address, log string) error {
	self, err := os.Executable()
	if err == nil {
		_, _, err = logged(log, nil, nil)
	}
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	socket, err := bind(address)
	if err != nil {
		return fmt.Errorf("cannot listen on %s: %w", address, err)
	}
	context.AfterFunc(ctx, func() { _ = socket.Close() })
	fmt.Fprintln(os.Stderr, "dap-numba: listening on", socket.Addr())
	var sessions sync.WaitGroup
	defer sessions.Wait()
	for {
		conn, err := socket.Accept()
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			stop()
			return err
		}
		adapter := exec.CommandContext(ctx, self, "--"+logFlag+"="+log, fmt.Sprintf("--%s=%t", strictFlag, socket.Addr().Network() == "tcp"))
		if err := startFor(conn, adapter); err != nil {
			fmt.Fprintln(os.Stderr, "dap-numba: refused a connection:", err)
			continue
		}
		sessions.Go(func() { _ = adapter.Wait() }) // it has said why, if it failed
	}
}

func startFor(conn net.Conn, adapter *exec.Cmd) error {
	defer func() { _ = conn.Close() }()
	if err := peer.Check(conn); err != nil {
		return err
	}
	file, err := conn.(interface{ File() (*os.File, error) }).File()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	adapter.Stdin, adapter.Stdout, adapter.Stderr = file, file, os.Stderr
	// SIGTERM lets it detach. This goroutine is locked to the main thread, whose end sends the death signal.
	adapter.Cancel = func() error { return adapter.Process.Signal(syscall.SIGTERM) }
	adapter.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	return adapter.Start()
}

func bind(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if _, notNumber := strconv.Atoi(address); notNumber == nil {
		host, port = "", address
	} else if err != nil || strings.Contains(address, "/") {
		return bindUnix(address)
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if ip, err := netip.ParseAddr(host); err != nil || !ip.IsLoopback() {
		return nil, errors.New("whoever connects can run code as you, so only loopback is served. From another machine, use `ssh HOST dap-numba`")
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

func bindUnix(path string) (net.Listener, error) {
	if _, err := netip.ParseAddr(path); err == nil || path == "localhost" {
		return nil, errors.New("add a port, as in 127.0.0.1:4711")
	}
	if strings.HasPrefix(path, "@") { // or it would be abstract, with no permissions
		path = "./" + path
	}
	// A listener that was killed has left its socket behind.
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == os.ModeSocket {
		if conn, err := net.Dial("unix", path); errors.Is(err, syscall.ECONNREFUSED) {
			_ = os.Remove(path) // if it stays, the bind says so
		} else if err == nil {
			_ = conn.Close()
		}
	}
	defer syscall.Umask(syscall.Umask(0o177))
	return net.Listen("unix", path)
}
