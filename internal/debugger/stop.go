package debugger

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// Stop owns all that is valid only while the program stands still: stacks, handles and scans.
// The program must not move until it is closed.
type Stop struct {
	Event

	lock   sync.Locker
	ctx    context.Context
	cancel context.CancelFunc
	scans  *scans

	console *Console
	// endings release what lasts as long as the stop.
	endings []func()

	debugger   Debugger
	stacks     map[int][]Frame // by thread
	frames     *Handles[frameKey, Frame]
	containers *Handles[Key, Container]
}

type frameKey struct{ thread, level int }

// Key identifies a row within a stop: by its name under another row or, with no Parent, under its Frame.
type Key struct {
	Frame, Parent int
	Name          string
	// Twin counts the earlier rows with the same name.
	Twin    int
	IsScope bool
}

// Stops makes the stops of one session, in which no handle's number is used twice.
type Stops struct {
	lock               sync.Locker
	frames, containers Counter
	console            *Console
}

// NewStops takes the session's lock, and where output goes.
func NewStops(lock sync.Locker, output func(category, text string)) *Stops {
	return &Stops{lock: lock, console: &Console{output: output, said: map[string]bool{}}}
}

// Open begins a stop, whose queries end with ctx. The debugger may be nil if no stack will be asked for.
func (s *Stops) Open(ctx context.Context, debugger Debugger, event Event) *Stop {
	ctx, cancel := context.WithCancel(ctx)
	return &Stop{
		Event:      event,
		lock:       s.lock,
		ctx:        ctx,
		cancel:     cancel,
		scans:      newScans(ctx),
		console:    s.console,
		debugger:   debugger,
		stacks:     map[int][]Frame{},
		frames:     NewHandles[frameKey, Frame](&s.frames),
		containers: NewHandles[Key, Container](&s.containers),
	}
}

// Close cancels every query, and returns once nothing reads the program any more.
func (s *Stop) Close() {
	s.cancel()
	s.scans.end()
	endings := s.endings
	s.endings = nil
	for _, end := range endings {
		end()
	}
}

// OnClose has a function called as the stop closes, with the lock held.
func (s *Stop) OnClose(end func()) { s.endings = append(s.endings, end) }

// Console is where an expression's output goes.
func (s *Stop) Console() *Console { return s.console }

// CancelScans is for when what they read may change, although the stop goes on.
func (s *Stop) CancelScans() {
	s.scans.end()
	s.scans = newScans(s.ctx)
}

// Query begins one request's work, which ends with ctx or with the stop.
func (s *Stop) Query(ctx context.Context) *Query {
	return &Query{Stop: s, request: ctx, lock: s.lock}
}

func (s *Stop) within(ctx context.Context) (context.Context, context.CancelFunc) {
	return either(s.ctx, ctx)
}

func (s *Stop) currentScans() *scans { return s.scans }

// Stack gives a thread's frames, innermost first.
func (s *Stop) Stack(q *Query, thread int) ([]Frame, error) {
	if stack, known := s.stacks[thread]; known {
		return stack, nil
	}
	stack, err := s.debugger.Stack(q, thread)
	if err != nil {
		return nil, err
	}
	s.stacks[thread] = stack
	return stack, nil
}

// FrameID numbers a frame that Stack has given.
func (s *Stop) FrameID(thread, level int) int {
	return s.frames.Add(frameKey{thread, level}, s.stacks[thread][level])
}

// Frame finds what FrameID has numbered.
func (s *Stop) Frame(id int) (Frame, error) {
	frame, ok := s.frames.Get(id)
	if !ok {
		return frame, fmt.Errorf("there is no frame %d: a frame's id lasts only until the program resumes", id)
	}
	return frame, nil
}

// ErrNoVariables is the answer for a frame with no Environment.
var ErrNoVariables = errors.New("this frame has no variables: select one in your compiled code")

// Environment gives a frame's. The id 0 means the stopped thread's innermost frame with variables.
func (s *Stop) Environment(q *Query, frameID int) (Environment, error) {
	candidates, err := s.framesMeantBy(q, frameID)
	if err != nil {
		return nil, err
	}
	for _, frame := range candidates {
		if frame.Environment != nil {
			return frame.Environment, nil
		}
	}
	return nil, ErrNoVariables
}

func (s *Stop) framesMeantBy(q *Query, frameID int) ([]Frame, error) {
	if frameID == 0 {
		return s.Stack(q, s.Thread)
	}
	frame, err := s.Frame(frameID)
	return []Frame{frame}, err
}

// Reference numbers a container. It gives 0 for nil.
func (s *Stop) Reference(key Key, container Container) int {
	if container == nil {
		return 0
	}
	return s.containers.Add(key, container)
}

// Container finds what Reference has numbered.
func (s *Stop) Container(reference int) (Container, error) {
	container, ok := s.containers.Get(reference)
	if !ok {
		return nil, fmt.Errorf("there is no variable %d: a reference lasts only until the program resumes", reference)
	}
	return container, nil
}
