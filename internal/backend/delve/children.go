package delve

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
)

// A child process would inherit our traps and die of the first that it meets, and Delve does not
// notice an exec. So a guard trap stands before each such system call in the C library, and the
// thread is stepped through the call with every trap and patch lifted.
//
// Other guards follow signal handlers and new threads, for the sake of faults: see threads.go.

type callKind int

const (
	callOther callKind = iota
	callNewProcess
	callNewThread
	callExec
	callSetHandler
	callThreadStart
)

// plantGuards searches the C library's code, or a static executable's. Stripped libraries give no
// name to some of the calls, such as clone3.
func (p *process) plantGuards() error {
	mappings, err := procfs.Mappings(p.pid)
	if err != nil {
		return err
	}
	library, err := procfs.Executable(p.pid)
	if err != nil {
		return err
	}
	for _, mapping := range mappings {
		if name := filepath.Base(mapping.Path); strings.HasPrefix(name, "libc.so") || strings.HasPrefix(name, "libc-2.") {
			library = mapping.Path
		}
	}
	p.makePool()
	for _, mapping := range mappings {
		if mapping.Path != library || !mapping.Executable {
			continue
		}
		code := make([]byte, mapping.End-mapping.Start)
		if err := p.ReadMemory(code, mapping.Start); err != nil {
			return err
		}
		if err := p.keepLeader(code, mapping.Start); err != nil {
			return err
		}
		for _, number := range guardedCalls {
			for _, offset := range offsetsOf(callSequence(number), code) {
				if err := p.guard(number, mapping.Start+uint64(offset)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func offsetsOf(pattern, code []byte) (offsets []int) {
	for from := 0; ; {
		i := bytes.Index(code[from:], pattern)
		if i < 0 {
			return offsets
		}
		offsets = append(offsets, from+i)
		from += i + len(pattern)
	}
}

// passGuardedCall takes a thread from a guard through the system call that follows it.
func (p *process) passGuardedCall(thread int) error {
	if err := p.rawStep(thread); err != nil {
		return err
	}
	_, err := p.step(thread)
	return err
}

// stepWithoutTraps also covers vfork, whose step ends only when the child has left our memory.
func (p *process) stepWithoutTraps(thread int) error {
	if err := p.eachTrap(p.lift); err != nil {
		return err
	}
	patches := p.intactPatches()
	var err error
	for _, patched := range patches {
		err = errors.Join(err, p.WriteMemory(patched.before, patched.addr))
	}
	err = errors.Join(err, p.rawStep(thread))
	for _, patched := range patches {
		err = errors.Join(err, p.WriteMemory(patched.after, patched.addr))
	}
	return errors.Join(err, p.eachTrap(p.plant))
}
