package adapter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"go.uber.org/goleak"

	dapclient "github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/session"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("os/signal.loop")) }

// partner is the other end of a session in this process, where the race detector can watch it.
type partner struct {
	*testing.T
	input  *io.PipeWriter
	reader *dapio.Reader
	ended  chan error
	cancel context.CancelFunc
}

func connect(t *testing.T) *partner { return connectTo(t, "null", session.NewDebuggers) }

func connectTo(t *testing.T, traits string, debuggers session.DebuggerFactory) *partner {
	requests, input := io.Pipe()
	replies, output := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	p := &partner{t, input, dapio.NewReader(replies), make(chan error, 1), cancel}
	go func() {
		p.ended <- errors.Join(serve(ctx, requests, output, Options{}, debuggers), output.Close(), requests.Close())
	}()
	t.Cleanup(func() { _, _ = input.Close(), replies.Close() })
	p.request(1, "initialize", traits)
	return p
}

func (p *partner) send(message string) {
	if _, err := fmt.Fprintf(p.input, "Content-Length: %d\r\n\r\n%s", len(message), message); err != nil {
		p.Fatal(err)
	}
}

func (p *partner) request(seq int, command, arguments string) {
	p.send(fmt.Sprintf(`{"seq":%d,"type":"request","command":%q,"arguments":%s}`, seq, command, arguments))
}

func (p *partner) read() (next dapclient.Message) {
	data, err := p.reader.Read()
	if err == nil {
		err = json.Unmarshal(data, &next)
	}
	if err != nil {
		p.Fatal(err)
	}
	return next
}

// await reads up to an event with a name, or to the response to a command.
func (p *partner) await(name string) (last dapclient.Message, output string) {
	for {
		last = p.read()
		var body struct{ Output string }
		_ = last.Decode(&body)
		output += body.Output
		if last.Event+last.Command == name {
			return last, output
		}
	}
}

func (p *partner) launch(script string) (pid int) {
	p.request(2, "launch", fmt.Sprintf(`{"program":"/bin/sh","args":["-c",%q]}`, script))
	p.request(3, "configurationDone", "null")
	var body struct{ SystemProcessID int }
	if event, _ := p.await("process"); event.Decode(&body) != nil || body.SystemProcessID == 0 {
		p.Fatalf("no pid in %s", event.Body)
	}
	return body.SystemProcessID
}

func TestAllOutputComesBeforeTheEnd(t *testing.T) {
	p := connect(t)
	p.launch("i=0; while [ $i -lt 20000 ]; do echo line; i=$((i+1)); done; printf end >&2")
	if _, output := p.await("exited"); strings.Count(output, "line\n") != 20000 || !strings.Contains(output, "end") {
		t.Errorf("got %d bytes", len(output))
	}
	if _, output := p.await("terminated"); output != "" {
		t.Errorf("late output: %q", output)
	}
}

func TestACancelOvertakesAWaitingRequest(t *testing.T) {
	p := connect(t) // the session is held up, writing a response that is not read yet
	p.request(2, "threads", "null")
	p.request(3, "cancel", `{"requestId":2}`)
	p.request(4, "threads", "null") // once this is taken, the cancel has been seen
	if reply, _ := p.await("threads"); reply.Success || reply.Message != "cancelled" {
		t.Errorf("got %+v", reply)
	}
	if reply, _ := p.await("threads"); !reply.Success {
		t.Errorf("got %+v", reply)
	}
}

func TestTheSessionOutlivesMalformedMessages(t *testing.T) {
	p := connect(t)
	p.await("initialized")
	for message, cause := range map[string]string{`{"seq":`: "not a valid request", `[]`: "expected an object", `{"seq":"x"}`: `"seq" cannot be`} {
		p.send(message)
		if reply, _ := p.await(""); reply.Success || !strings.Contains(reply.Message, cause) {
			t.Errorf("%s: got %+v", message, reply)
		}
	}
}

func TestNothingOutlivesTheSession(t *testing.T) {
	for name, end := range map[string]func(*partner){
		"disconnect":     func(p *partner) { p.request(9, "disconnect", "{}") },
		"a closed input": func(p *partner) { _ = p.input.Close() },
		"a signal":       func(p *partner) { p.cancel() },
	} {
		t.Run(name, func(t *testing.T) {
			temporary := t.TempDir()
			t.Setenv("TMPDIR", temporary)
			p := connect(t)
			pid := p.launch("echo up; while :; do :; done")
			p.await("output")
			end(p)
			for _, err := p.reader.Read(); err == nil; {
				_, err = p.reader.Read()
			}
			left, _ := os.ReadDir(temporary)
			if err := <-p.ended; err != nil || len(left) > 0 || !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
				t.Errorf("error %v, files %v, process %v", err, left, syscall.Kill(pid, 0))
			}
		})
	}
}
