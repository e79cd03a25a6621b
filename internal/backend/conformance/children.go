package conformance

import (
	"testing"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// The status of a child that ran unharmed.
const childStatus = 42

func (s *system) children(t *testing.T) {
	for _, program := range []string{"children", "children-static"} {
		for _, how := range []string{"fork", "vfork", "spawn", "system"} {
			t.Run(program+" "+how, func(t *testing.T) {
				d := s.start(t, program, how)
				d.trap("hit")
				if program == "children-static" {
					d.trap("execve") // which the children of posix_spawn run, too
				}
				hits := 0
				d.finish(childStatus, func(stop backend.Stop) { hits += len(stop.Hits) })
				expect(t, "hits in the parent", hits, 2)
			})
		}
	}
}

func (s *suite) exec(t *testing.T) {
	for _, how := range []string{"exec", "exec-threads", "exec-worker", "exec-missing"} {
		t.Run(how, func(t *testing.T) {
			d := s.start(t, "children", how)
			d.trap("hit")
			expect(t, "hits before", len(d.next().Hits), 1)
			if how != "exec-missing" {
				expect(t, "new image", d.next().NewImage, true)
				d.trap("after_push") // the trap on hit must be gone
			}
			expect(t, "hits after", len(d.next().Hits), 1)
			d.finish(childStatus, nil)
		})
	}
}
