package debugpy_test

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-dap"
	"go.uber.org/goleak"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/debugger/fake"
	"github.com/dap-numba/dap-numba/internal/debugpy"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/session"
	"github.com/dap-numba/dap-numba/internal/session/sessiontest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// program plays the agent and debugpy. This process stands for it.
type program struct {
	*sessiontest.Driver
	token  string
	expect func() (int, error)
	holds  int
	// panics makes ReleaseMainThread do so, once.
	panics bool

	conn   net.Conn
	reader *dapio.Reader
}

func (p *program) Offer(token string, expect func() (int, error)) { p.token, p.expect = token, expect }
func (p *program) AddModule(string, []byte) (string, error)       { return "hits", nil }
func (p *program) HoldMainThread()                                { p.holds++ }
func (p *program) StopMainThread()                                {}
func (p *program) CancelStop()                                    {}

func (p *program) ReleaseMainThread() {
	if p.panics {
		p.panics = false
		panic("on purpose")
	}
}

// Line takes those from 100 on for compiled.
func (p *program) Line(b *debugger.Breakpoint) (int, bool) { return b.Line, b.Line < 100 }

type ownProcess struct{ *fake.Debugger }

func (ownProcess) PID() int { return os.Getpid() }

func start(t *testing.T) *program {
	p := &program{}
	p.Driver = sessiontest.New(t, func(host debugger.Host, plan *launch.Plan, _ backend.Launcher) (*session.Debuggers, error) {
		native := fake.New()
		return &session.Debuggers{Native: native, Interpreter: debugpy.New(host, plan, p, ownProcess{native})}, nil
	})
	p.Launch(map[string]any{"program": "/bin/sh"})
	p.Start()
	return p
}

func (p *program) connect(token string) {
	p.Do(func() {
		port, err := p.expect()
		p.Must(err)
		p.conn, err = net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
		p.Must(err)
	})
	conn := p.conn
	p.Cleanup(func() { _ = conn.Close() })
	p.reader = dapio.NewReader(conn)
	request, _ := p.next()
	p.Must(dapio.NewWriter(conn).Respond(request.Request, map[string]string{"clientAccessToken": token}, ""))
}

type arguments struct {
	Source      dap.Source
	Breakpoints []dap.SourceBreakpoint
}

// next fails once the adapter has hung up.
func (p *program) next() (request dapio.Request[arguments], ok bool) {
	data, err := p.reader.Read()
	return request, err == nil && json.Unmarshal(data, &request) == nil
}

// configuration gives the breakpoints that a new server is sent.
func (p *program) configuration() (sent []arguments) {
	for {
		request, ok := p.next()
		if !ok || request.Command == "configurationDone" {
			return sent
		}
		if request.Command == "setBreakpoints" {
			sent = append(sent, request.Arguments)
		}
	}
}

func TestOnlyAnInterpretedLineStartsDebugpyWhichThenGetsEveryLineInOrder(t *testing.T) {
	p := start(t)
	for _, file := range []string{"d.py", "b.py", "e.py", "a.py"} {
		p.Break(file, debugger.Request{Line: 100})
	}
	if p.holds != 0 {
		t.Error("compiled lines started it")
	}
	p.Break("c.py", debugger.Request{Line: 1})
	if p.holds != 1 {
		t.Errorf("an interpreted line started it %d times", p.holds)
	}
	p.connect(p.token)
	var files []string
	for _, sent := range p.configuration() {
		files = append(files, sent.Source.Path)
	}
	if !slices.Equal(files, []string{"a.py", "b.py", "c.py", "d.py", "e.py"}) {
		t.Errorf("it was sent %v", files)
	}
}

func TestAServerWithoutTheTokenIsToldNothing(t *testing.T) {
	p := start(t)
	p.connect("a guess")
	if request, ok := p.next(); ok {
		t.Errorf("it was sent %s", request.Command)
	}
}

func TestAPanicLetsTheProgramGo(t *testing.T) {
	p := start(t)
	p.panics = true
	p.connect(p.token)
	for _, open := p.next(); open; {
		_, open = p.next()
	}
	if console := p.Console(); len(console) != 1 || !strings.Contains(console[0], "can no longer be stopped") {
		t.Errorf("the console has %q", console)
	}
}

var call = regexp.MustCompile(`\.stops\("(\S+) (\d+) `)

// hit does what hits.py does, where every expression prints as 7.
func (p *program) hit(sent dap.SourceBreakpoint, failure string) (stops bool) {
	parts := call.FindStringSubmatch(sent.Condition)
	conn, err := net.Dial("unix", parts[1])
	p.Must(err)
	defer func() { _ = conn.Close() }()
	report, orders := fmt.Sprintf(`{"breakpoint":%s,"error":%q}`, parts[2], failure), json.NewDecoder(conn)
	for ; ; report = `{"text":"7"}` {
		var order struct{ Stops *bool }
		_, err := fmt.Fprintln(conn, report)
		p.Must(err)
		p.Must(orders.Decode(&order))
		if order.Stops != nil {
			return *order.Stops
		}
	}
}

func TestTheSessionJudgesHits(t *testing.T) {
	p := start(t)
	p.Break("a.py", debugger.Request{Line: 1, HitCondition: "2"}, debugger.Request{Line: 2, Condition: "x", LogMessage: "{a}, {b}"})
	p.connect(p.token)
	sent := p.configuration()[0].Breakpoints
	counted, logged := sent[0], sent[1]
	got := []bool{p.hit(counted, ""), p.hit(counted, ""), p.hit(counted, ""), p.hit(logged, ""), p.hit(logged, "NameError")}
	if !slices.Equal(got, []bool{false, true, false, false, true}) {
		t.Errorf("the hits that stop are %v", got)
	}
	if console := p.Console(); !slices.Equal(console, []string{"7, 7", `The condition "x" cannot be evaluated: NameError`}) {
		t.Errorf("the console has %q", console)
	}
}
