package debugpy

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/launch/peer"
)

//go:embed hits.py
var hitsModule []byte

// hits leaves conditions, hit counts and log messages to the host, as the engine does.
//
// debugpy has rules of its own for those, and a stop there that is not shown would lose any step under
// way. So it gets only a condition, which calls hits.py. That evaluates the user's and, unless it is
// false, connects to us and waits. It prints expressions as it is asked, until it is told whether to stop.
type hits struct {
	host debugger.Host
	pid  int
	// module is the name of hits.py in the program, within a package, unless there is an error.
	module string
	err    error

	ctx    context.Context
	cancel context.CancelFunc
	socket net.Listener // nil until a breakpoint needs it
	known  map[int]*debugger.Breakpoint
}

func newHits(host debugger.Host, agent Agent, pid int) *hits {
	h := &hits{host: host, pid: pid, known: map[int]*debugger.Breakpoint{}}
	h.ctx, h.cancel = context.WithCancel(context.Background())
	// Now, since Python remembers which files a folder had when it last looked.
	h.module, h.err = agent.AddModule("hits", hitsModule)
	return h
}

// conditionFor gives the condition that debugpy is to have.
func (h *hits) conditionFor(b *debugger.Breakpoint) string {
	if b.IsPlain() {
		return ""
	}
	if err := h.listen(); err != nil {
		h.host.Notice(fmt.Sprintf("In interpreted code, breakpoint %d stops at every hit: %v.", b.ID, err))
		return ""
	}
	h.known[b.ID] = b
	// debugpy compiles this at every pass, so it has one argument. Go's quoted ASCII is Python's too.
	argument := fmt.Sprintf("%s %d %s", h.socket.Addr(), b.ID, b.Condition)
	return fmt.Sprintf("__import__(%+q).hits.stops(%+q)", h.module, argument)
}

func (h *hits) listen() error {
	if h.socket != nil || h.err != nil {
		return h.err
	}
	h.socket, h.err = peer.Listen()
	if h.err == nil {
		h.host.Spawn(h.accept)
	}
	return h.err
}

func (h *hits) accept() {
	for {
		var conn net.Conn
		var err error
		debugger.Unlocked(h.host, func() { conn, err = h.socket.Accept() })
		if err != nil {
			return
		}
		h.host.Spawn(func() { h.attend(conn) })
	}
}

func (h *hits) attend(conn net.Conn) {
	defer func() { _ = conn.Close() }() // which lets the thread go on, if nothing else has
	caller, err := peer.Credentials(conn)
	if err != nil || int(caller.Pid) != h.pid { // anyone can connect
		return
	}
	defer closeWith(h.ctx, conn)()
	thread := &waitingThread{conn: conn, decoder: json.NewDecoder(conn), encoder: json.NewEncoder(conn)}
	debugger.Unlocked(h.host, func() { err = thread.decoder.Decode(&thread.hit) })
	breakpoint := h.known[thread.hit.Breakpoint]
	if err != nil || breakpoint == nil || h.ctx.Err() != nil {
		return
	}
	verdict := h.host.Hit(h.ctx, breakpoint, thread)
	_ = thread.encoder.Encode(map[string]bool{"stops": verdict == debugger.Break}) // the thread may have been killed
}

func (h *hits) close() {
	h.cancel()
	if h.socket != nil {
		_ = h.socket.Close() // it only listened
	}
}

// report is a line from hits.py.
type report struct {
	Breakpoint  int
	Text, Error string
}

func (r report) err() error {
	if r.Error == "" {
		return nil
	}
	return errors.New(r.Error)
}

// waitingThread is a thread in hits.py.
type waitingThread struct {
	conn    net.Conn
	decoder *json.Decoder
	encoder *json.Encoder
	hit     report
}

var _ debugger.Evaluator = (*waitingThread)(nil)

// Holds does not evaluate the condition again, since that may have effects.
func (t *waitingThread) Holds(*debugger.Query, string) (bool, error) { return true, t.hit.err() }

func (t *waitingThread) Text(q *debugger.Query, expression string, width int) (string, error) {
	var answer report
	err := q.Wait(func(ctx context.Context) error {
		defer closeWith(ctx, t.conn)()
		if err := t.encoder.Encode(map[string]any{"expression": expression, "width": width}); err != nil {
			return err
		}
		return t.decoder.Decode(&answer)
	})
	if err != nil {
		return "", err
	}
	return answer.Text, answer.err()
}
