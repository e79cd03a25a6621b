package forked

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/launch/peer"
	"github.com/dap-numba/dap-numba/internal/panics"
)

//go:embed boot.py
var bootScript string

//go:embed _dap_numba_copy/*.py
var packageFiles embed.FS

// moduleOrder has each module after those that it imports.
var moduleOrder = []string{
	"link", "isolation", "pools", "compiled", "foreign", "holdings", "names", "text", "rows", "statements", "lookups", "server",
}

// modules gives each one's name and text.
var modules = sync.OnceValue(func() [][2]string {
	const name = "_dap_numba_copy"
	all := [][2]string{{name, ""}}
	for _, module := range moduleOrder {
		text, _ := packageFiles.ReadFile(name + "/" + module + ".py") // they are embedded
		all = append(all, [2]string{name + "." + module, string(text)})
	}
	return all
})

// process is one copy. Its methods need no lock, but only one exchange may be under way.
type process struct {
	pid     int
	handle  *os.Process
	output  *launch.Relay
	socket  net.Listener
	conn    net.Conn // nil until it has connected
	answers *json.Decoder
	// The copy is killed when we close our end of this pipe, however we end.
	lifeline, theirLifeline *os.File

	ended  atomic.Bool
	ending sync.Once
}

// fork needs the session's lock, and a process that stands still.
func fork(forker backend.Forker, thread int, python Python, show func(string)) (_ *process, err error) {
	p := &process{}
	defer func() {
		if err != nil {
			p.end()
		}
	}()
	if p.socket, err = peer.Listen(); err != nil {
		return nil, err
	}
	if p.output, err = launch.NewRelay(show); err != nil {
		return nil, err
	}
	if p.theirLifeline, p.lifeline, err = os.Pipe(); err != nil {
		return nil, err
	}
	// Go's quoted ASCII is Python's too.
	address := "\x00" + p.socket.Addr().String()[1:]
	script := fmt.Sprintf("%s\ntry:\n    boot(%+q)\nfinally:\n    sys.modules['posix']._exit(1)\n", bootScript, address)
	if p.pid, err = forker.Fork(thread, entryCode(python, fmt.Sprintf("exec(%+q, {})", script))); err != nil {
		return nil, err
	}
	p.handle, err = os.FindProcess(p.pid)
	return p, err
}

// connect waits for the copy to call, and gives it its code.
func (p *process) connect(ctx context.Context) error {
	defer func() { _ = p.socket.Close() }() // it only listened
	defer closeWith(ctx, p.socket)()
	for p.conn == nil {
		conn, err := p.socket.Accept()
		if err != nil {
			return err
		}
		if caller, err := peer.Credentials(conn); err == nil && int(caller.Pid) == p.pid {
			p.conn, p.answers = conn, json.NewDecoder(conn)
		} else {
			_ = conn.Close() // anyone can connect
		}
	}
	defer closeWith(ctx, p.conn)()
	pipes := syscall.UnixRights(int(p.output.Input.Fd()), int(p.theirLifeline.Fd()))
	if _, _, err := p.conn.(*net.UnixConn).WriteMsgUnix([]byte{0}, pipes, nil); err != nil {
		return err
	}
	return json.NewEncoder(p.conn).Encode(modules())
}

var errCrashed = errors.New("the copy of the program crashed or exited")

// exchange sends a message and waits for the next. After an error, the copy is of no more use.
func (p *process) exchange(ctx context.Context, message any) (next answer, err error) {
	ctx, stopWatching := watch(ctx, p.pid)
	defer stopWatching()
	if p.conn == nil {
		err = p.connect(ctx)
	}
	if err == nil {
		defer closeWith(ctx, p.conn)()
		err = json.NewEncoder(p.conn).Encode(message)
	}
	if err == nil {
		err = p.answers.Decode(&next)
	}
	p.output.Flush()
	switch {
	case err == nil:
		return next, nil
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	default:
		err = errCrashed
	}
	p.hangUp()
	return next, err
}

func closeWith(ctx context.Context, closer io.Closer) (keep func() bool) {
	return context.AfterFunc(ctx, func() {
		defer panics.Log()
		_ = closer.Close() // it may be already
	})
}

// hangUp is end for whoever had the last exchange.
func (p *process) hangUp() {
	p.end()
	if p.conn != nil {
		_ = p.conn.Close() // it may be already
	}
}

// end kills the copy and all that it has started.
func (p *process) end() {
	p.ending.Do(func() {
		p.ended.Store(true)
		if p.handle != nil && p.handle.Kill() == nil {
			_ = syscall.Kill(-p.pid, syscall.SIGKILL) // it may have no group yet
		}
		// Each of these may be nil, or closed.
		_, _ = p.lifeline.Close(), p.theirLifeline.Close()
		if p.handle != nil {
			_ = p.handle.Release()
		}
		if p.socket != nil {
			_ = p.socket.Close()
		}
		if p.output != nil {
			_ = p.output.Close()
		}
	})
}

var errGone = errors.New("the copy of the program that held this value has ended")

// ReadMemory implements types.Memory.
func (p *process) ReadMemory(buf []byte, addr uint64) error {
	if p.ended.Load() { // its id may be another's by now
		return errGone
	}
	return procfs.Memory(p.pid).ReadMemory(buf, addr)
}

// overwrite is not WriteMemory, since a value that lies in the copy must not pass for one of the program's.
func (p *process) overwrite(data []byte, addr uint64) error {
	if p.ended.Load() {
		return errGone
	}
	return procfs.Memory(p.pid).WriteMemory(data, addr)
}
