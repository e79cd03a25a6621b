package launch

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"syscall"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/panics"
)

// Relay carries one of the program's output streams to a function, in whole characters.
type Relay struct {
	// Input is the end that the program writes to.
	Input *os.File

	output   *os.File
	raw      syscall.RawConn
	deliver  func(text string)
	finished chan struct{}

	mu      sync.Mutex
	buffer  [32 << 10]byte
	partial int // the bytes of an incomplete character at the start of the buffer
}

// NewRelay starts relaying. deliver is called from more than one goroutine, one call at a time.
func NewRelay(deliver func(text string)) (*Relay, error) {
	output, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	r := &Relay{Input: input, output: output, deliver: deliver, finished: make(chan struct{})}
	if r.raw, err = output.SyscallConn(); err != nil {
		return nil, errors.Join(err, output.Close(), input.Close())
	}
	go func() {
		defer panics.Log()
		defer close(r.finished)
		// Since Input stays open, only Close ends this.
		for r.raw.Read(func(fd uintptr) bool { return r.relayOnce(fd) > 0 }) == nil {
			continue
		}
	}()
	return r, nil
}

// relayOnce passes on what one read gives without waiting, and returns its size.
func (r *Relay) relayOnce(fd uintptr) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	n, _ := syscall.Read(int(fd), r.buffer[r.partial:])
	if n <= 0 {
		return 0
	}
	data := r.buffer[:r.partial+n]
	whole := len(data)
	for start := len(data) - 1; start >= max(0, len(data)-utf8.UTFMax); start-- {
		if utf8.RuneStart(data[start]) {
			if !utf8.FullRune(data[start:]) {
				whole = start
			}
			break
		}
	}
	if whole > 0 {
		r.pass(data[:whole])
	}
	r.partial = copy(r.buffer[:], data[whole:])
	return n
}

// pass loses only this text to a panic. If the relay ended, the program would block on a full pipe.
func (r *Relay) pass(text []byte) {
	defer panics.Log()
	r.deliver(string(text))
}

// Flush delivers all that has been written so far, but does not chase a child that goes on writing.
func (r *Relay) Flush() {
	_ = r.raw.Control(func(fd uintptr) { // fails only after Close
		waiting, _ := unix.IoctlGetInt(int(fd), unix.TIOCINQ)
		for n := 1; waiting >= 0 && n > 0; waiting -= n {
			n = r.relayOnce(fd)
		}
	})
}

// Bequeath comes before a Close that the program is to outlive. It leaves a process to read and drop
// the output, since writing to a pipe with no reader would end the program.
func (r *Relay) Bequeath() (err error) {
	// Opened anew, for a descriptor that blocks.
	failure := r.raw.Control(func(fd uintptr) {
		err = runBriefly(shell(`exec 3<"$1"; cat <&3 >/dev/null &`, fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), fd)))
	})
	return errors.Join(failure, err)
}

// Close delivers what is left, and stops.
func (r *Relay) Close() error {
	r.Flush()
	err := errors.Join(r.output.Close(), r.Input.Close())
	<-r.finished
	if r.partial > 0 {
		r.pass(r.buffer[:r.partial])
	}
	return err
}
