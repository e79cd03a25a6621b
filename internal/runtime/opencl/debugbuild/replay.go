package debugbuild

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/dap-numba/dap-numba/internal/backend/procfs"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/helpers"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// Replay is a work-group to run in a debug build, in another process, on a copy of the program's memory.
type Replay struct {
	Group  *layer.Group
	Memory types.Memory
	// Needed is memory that the kernel may use. The other process must not have its own there.
	Needed []symbols.Range
	// Limit is how much processor time it may take.
	Limit time.Duration
}

// Outcome is how a replay ended.
type Outcome struct {
	// Signal is 0 if the group ran to its end, and SIGVTALRM if it ran out of time.
	Signal    syscall.Signal
	FaultAddr uint64
	Area      types.Bytes
}

// The reports other than signals, as in helpers/source/replay.c.
const (
	pageWanted = 1000 + iota
	finished
)

const (
	pageSize = 4096
	// Fetching pages takes time of its own.
	longestFetching = 20 * time.Second
)

var errInTheWay = errors.New("the copy has its own memory where the kernel's buffers are")

// Run replays a group. Each new process has new addresses, so one that is in the way is tried again.
func (c *Compiler) Run(ctx context.Context, library *Library, replay Replay) (outcome *Outcome, err error) {
	for range 3 {
		if outcome, err = c.runOnce(ctx, library, replay); !errors.Is(err, errInTheWay) {
			break
		}
	}
	return outcome, err
}

func (c *Compiler) runOnce(ctx context.Context, library *Library, replay Replay) (*Outcome, error) {
	program, err := helpers.Install(helpers.Replay, c.Dir)
	if err != nil {
		return nil, err
	}
	group := replay.Group
	areaSize := library.FixedSize + uint64(group.Size[0]*group.Size[1]*group.Size[2])*library.ItemSize
	ctx, cancel := context.WithTimeout(ctx, replay.Limit+longestFetching)
	defer cancel()
	command := exec.CommandContext(ctx, program, library.Path, library.Symbol)
	for _, number := range []any{areaSize, group.Pointers, group.Context, group.ID[0], group.ID[1], group.ID[2], replay.Limit.Milliseconds()} {
		command.Args = append(command.Args, fmt.Sprint(number))
	}
	command.Env = append(c.Environment(), "LD_PRELOAD=")
	reports, theirEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = reports.Close() }()
	command.ExtraFiles = []*os.File{theirEnd}
	pages, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err = errors.Join(err, theirEnd.Close()); err != nil {
		return nil, err
	}
	outcome, err := replay.serve(command.Process.Pid, bufio.NewReader(reports), pages, areaSize)
	cancel()
	_ = command.Wait() // it has reported all that it will
	return outcome, err
}

func (r Replay) serve(pid int, reports io.Reader, pages io.Writer, areaSize uint64) (*Outcome, error) {
	var report struct{ Kind, Addr uint64 }
	page := make([]byte, 1+pageSize)
	for isFirst := true; ; isFirst = false {
		if binary.Read(reports, binary.LittleEndian, &report) != nil {
			return nil, errors.New("the copy ended, or took too long")
		}
		if isFirst && r.isInTheWay(pid) {
			return nil, errInTheWay
		}
		if report.Kind != pageWanted {
			break
		}
		answer := page
		if page[0] = 1; r.Memory.ReadMemory(page[1:], report.Addr) != nil {
			answer = []byte{0}
		}
		_, _ = pages.Write(answer) // if it has ended, there is no next report
	}
	outcome := &Outcome{FaultAddr: report.Addr, Area: types.Bytes{Data: make([]byte, areaSize)}}
	if report.Kind != finished {
		outcome.Signal = syscall.Signal(report.Kind)
	}
	err := errors.Join(binary.Read(reports, binary.LittleEndian, &outcome.Area.Base), binary.Read(reports, binary.LittleEndian, outcome.Area.Data))
	return outcome, err
}

func (r Replay) isInTheWay(pid int) bool {
	mappings, _ := procfs.Mappings(pid) // it waits for us, so they can be read
	return slices.ContainsFunc(mappings, func(own procfs.Mapping) bool {
		return slices.ContainsFunc(r.Needed, func(needed symbols.Range) bool { return own.Start < needed.End && needed.Start < own.End })
	})
}
