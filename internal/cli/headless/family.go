package headless

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/launch"
)

// family is the sessions of a program and of the Python processes that it starts. Each child has a
// goroutine, and an adapter of its own.
type family struct {
	startAdapter func() (*client.Client, error)
	running      sync.WaitGroup
	interrupted  atomic.Bool

	mu       sync.Mutex
	printer  Printer
	children []*session
	findings []Finding
	checked  check.Summary
}

// Run debugs a program to its end, and gives its exit status.
func Run(c *client.Client, options Options, printer Printer, startAdapter func() (*client.Client, error)) (int, error) {
	f := &family{startAdapter: startAdapter, printer: cellPrinter{printer, options.Cells}}
	root := &session{Options: options, client: c, family: f, origin: Origin{Rank: options.Rank}, status: 1}
	err := root.start()
	if err == nil {
		stopListening := f.awaitInterrupt(root)
		err = root.follow()
		stopListening()
	}
	f.dismissChildren()
	for _, s := range append(f.children, root) {
		if err == nil && root.status != 0 {
			err = s.reportEscaped()
		}
		s.dropHeld()
	}
	if err = errors.Join(err, f.summarise(root)); err != nil {
		return 0, err
	}
	err = f.finish(root)
	return root.status, err
}

// dismissChildren lets those that outlive the program run on.
func (f *family) dismissChildren() {
	const lastWords = time.Second
	timer := time.AfterFunc(lastWords, func() {
		for _, child := range f.children {
			child.client.Close()
		}
	})
	f.running.Wait()
	timer.Stop()
}

func (f *family) finish(root *session) error {
	var others []*breakpoints
	for _, child := range f.children {
		if child.origin.Process == 0 { // it never began
			continue
		}
		others = append(others, child.breakpoints)
		for i, saved := range child.saves {
			root.saves[i].succeeded = root.saves[i].succeeded || saved.succeeded
		}
	}
	unsaved := root.neverSaved()
	if len(unsaved) > 0 && root.status == 0 { // a script must not go on to read a stale file
		root.status = unsavedStatus
	}
	for _, warning := range slices.Concat(root.breakpoints.unbound(others), unsaved) {
		if err := root.printOutput("console", warning+"\n"); err != nil {
			return err
		}
	}
	return f.printer.Exit(root.origin, root.status)
}

// adopt answers a startDebugging request, which only the first session gets.
func (s *session) adopt(request client.Message) error {
	given := struct{ Configuration launch.Arguments }{launch.Defaults()}
	child := &session{Options: s.Options, family: s.family, origin: Origin{Rank: s.Rank, IsChild: true}}
	err := json.Unmarshal(request.Arguments, &given)
	if err == nil {
		child.client, err = s.family.startAdapter()
	}
	if err != nil {
		return s.client.Answer(request, nil, err.Error())
	}
	child.Launch = given.Configuration
	s.family.mu.Lock()
	s.family.children = append(s.family.children, child)
	s.family.mu.Unlock()
	s.family.running.Go(func() {
		defer func() { _ = child.client.Wait() }() // it has said why, if it failed
		// Answer is safe from a second goroutine. If it fails, so will the first session.
		if err := child.start(); err != nil {
			_ = s.client.Answer(request, nil, err.Error())
			return
		}
		_ = s.client.Answer(request, nil, "")
		const uncaught = 1 // the status with which Python ends
		if child.follow() == nil && child.status == uncaught {
			_ = child.reportEscaped()
		}
	})
	return nil
}

func (s *session) from() Origin {
	origin := s.origin
	origin.hasRelatives = len(s.family.children) > 0
	return origin
}

func (s *session) printStop(stop Stop) error {
	s.family.mu.Lock()
	defer s.family.mu.Unlock()
	stop.Origin = s.from()
	return s.family.printer.Stop(stop)
}

func (s *session) printOutput(category, text string) error {
	if s.origin.IsChild && strings.HasPrefix(text, "The program was ended by signal 15 ") { // as a pool ends its workers
		return nil
	}
	s.family.mu.Lock()
	defer s.family.mu.Unlock()
	return s.family.printer.Output(s.from(), category, text)
}
