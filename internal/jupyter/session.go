package jupyter

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// session is a front end's debugging, which may begin and end many times in the adapter's one session.
type session struct {
	adapter  *client.Client
	channels *channels
	folder   folder
	reporter *reporter
	// isReady is closed once capabilities are the adapter's.
	isReady      chan struct{}
	capabilities dap.Capabilities

	mu sync.Mutex
	// front is nil while debugging is off.
	front *frontEnd
	// breakpoints are by path, for a page that has been reloaded.
	breakpoints map[string][]dap.SourceBreakpoint
	// stopped is the thread of the stop that the front end has been shown, or 0.
	stopped int
	seq     int
}

func newSession(adapter *client.Client, channels *channels, shared folder, reporter *reporter) *session {
	return &session{
		adapter: adapter, channels: channels, folder: shared, reporter: reporter,
		isReady: make(chan struct{}), breakpoints: map[string][]dap.SourceBreakpoint{},
	}
}

func (s *session) initialize() (err error) {
	defer close(s.isReady)
	s.capabilities, err = s.adapter.Initialize()
	return err
}

// tell makes a request whose response does not matter.
func (s *session) tell(command string, arguments any) {
	_, _ = s.adapter.Send(command, arguments) // if the adapter has gone, so has the kernel
}

func (s *session) event(name string, body any) {
	s.seq++
	s.channels.publish("debug_event", nil, map[string]any{"seq": s.seq, "type": "event", "event": name, "body": body})
}

// release switches debugging off, and lets the kernel run.
func (s *session) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.switchOff()
}

func (s *session) switchOff() {
	if s.front == nil {
		return
	}
	for path := range s.breakpoints {
		s.tell("setBreakpoints", dap.SetBreakpointsArguments{Source: dap.Source{Path: path}})
	}
	clear(s.breakpoints)
	s.tell("setFunctionBreakpoints", dap.SetFunctionBreakpointsArguments{Breakpoints: []dap.FunctionBreakpoint{}})
	s.tell("setDataBreakpoints", dap.SetDataBreakpointsArguments{Breakpoints: []dap.DataBreakpoint{}})
	s.reporter.setFilters(nil)
	if s.stopped != 0 {
		s.tell("continue", dap.ContinueArguments{ThreadId: s.stopped})
		s.resumed()
	}
	s.front = nil
}

// resumed tells the front end even what it has asked for, since only this clears JupyterLab's panels.
func (s *session) resumed() {
	if s.stopped != 0 {
		s.event("continued", dap.ContinuedEventBody{ThreadId: s.stopped, AllThreadsContinued: true})
	}
	s.setStopped(0)
}

func (s *session) setStopped(thread int) {
	s.stopped = thread
	s.reporter.interrupts.setStopped(thread != 0)
}

// hear takes an event of the adapter's.
func (s *session) hear(event client.Message) error {
	switch event.Event {
	case "stopped":
		var stop dap.StoppedEventBody
		err := event.Decode(&stop)
		s.hearStop(stop)
		return err
	case "output":
		var output dap.OutputEventBody
		err := event.Decode(&output)
		s.hearOutput(output)
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.front == nil || event.Type != "event":
	case event.Event == "continued":
		s.resumed()
	default:
		s.event(event.Event, s.front.adaptEvent(event))
	}
	return nil
}

func (s *session) hearStop(stop dap.StoppedEventBody) {
	if stop.Reason != "exception" || isFinding(stop) {
		s.show(stop, true)
		return
	}
	go func() {
		defer panics.Log()
		isWanted := false
		defer func() { s.show(stop, isWanted) }()
		account := s.reporter.report(stop)
		isWanted = account.IsCrash() || s.reporter.wantsExceptions() && !account.IsInterrupt
	}()
}

func isFinding(stop dap.StoppedEventBody) bool {
	return slices.ContainsFunc(slices.Collect(check.All.Each()), func(one check.Set) bool { return one.Kind().Class == stop.Text })
}

// show goes on at once if there is no one to show a stop to.
func (s *session) show(stop dap.StoppedEventBody, isWanted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.front == nil || !isWanted {
		s.tell("continue", dap.ContinueArguments{ThreadId: stop.ThreadId})
		return
	}
	if isFinding(stop) && !s.front.hasConsole() { // nor does it show why it has stopped
		s.reporter.say(stop.Description + "\n")
	}
	s.setStopped(stop.ThreadId)
	s.event("stopped", stop)
}

// hearOutput takes the debugger's messages, and the streams of ipykernel's process, which go to the server's log.
func (s *session) hearOutput(output dap.OutputEventBody) {
	s.mu.Lock()
	defer s.mu.Unlock()
	isStream := output.Category == "stdout" || output.Category == "stderr"
	switch {
	case s.front != nil && s.front.hasConsole() && (!isStream || s.stopped != 0): // at a stop, an expression has printed it
		s.event("output", output)
	case output.Category == "stdout":
		_, _ = os.Stdout.WriteString(output.Output) // a log that is closed does no harm
	case isStream:
		_, _ = os.Stderr.WriteString(output.Output)
	case s.front != nil:
		s.reporter.say("dap-numba: " + output.Output)
	default:
		_, _ = os.Stderr.WriteString("dap-numba: " + strings.TrimSpace(output.Output) + "\n")
	}
}

// convert reads one form of some JSON as another.
func convert[T any](data json.RawMessage) (value T, err error) {
	if len(data) > 0 {
		err = json.Unmarshal(data, &value)
	}
	return value, err
}
