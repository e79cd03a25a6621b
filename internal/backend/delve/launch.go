package delve

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/pkg/proc/native"
	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/backend"
)

// Delve indexes all the DWARF of the program that it starts, which takes seconds for Python. So it
// starts this small stripped one, and we make that exec the real program before it runs at all.
const carrier = "/usr/bin/env"

// Launch starts a program under Delve's control.
func Launch(command backend.Command) (backend.Process, error) {
	if err := makeWaitInterruptible(); err != nil {
		return nil, err
	}
	// Delve takes standard input only by path, so the carrier inherits copies of the streams and moves them.
	var streams []int
	defer func() {
		for _, fd := range streams {
			_ = syscall.Close(fd)
		}
	}()
	for _, file := range []*os.File{command.Stdin, command.Stdout, command.Stderr} {
		fd, err := syscall.Dup(int(file.Fd()))
		if err != nil {
			return nil, err
		}
		streams = append(streams, fd)
	}
	group, err := launchCarrier(command.Dir)
	if errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.ENOSYS) {
		return nil, fmt.Errorf("ptrace is not permitted here, and the debugger needs it. In a container, "+
			"add --cap-add=SYS_PTRACE; elsewhere, kernel.yama.ptrace_scope must be 0 or 1 (%w)", err)
	}
	if err != nil {
		return nil, err
	}
	p := newProcess(group)
	p.grouped = !command.SharesTerminal
	p.diesWithUs = true
	if err := p.become(command, streams); err != nil {
		_ = p.Close()
		return nil, fmt.Errorf("cannot run %s: %w", command.Path, err)
	}
	return p, nil
}

func launchCarrier(dir string) (*proc.TargetGroup, error) {
	brake, released, err := newBrake()
	if err != nil {
		return nil, err
	}
	defer released()
	defer silenceDelve()()
	return native.Launch([]string{carrier}, dir, 0, nil, "", "", proc.OutputRedirect{File: brake}, proc.OutputRedirect{Path: os.DevNull})
}

// silenceDelve keeps Delve from downloading the carrier's debug information, or warning of its lack.
func silenceDelve() (restore func()) {
	const servers = "DEBUGINFOD_URLS"
	urls, hadURLs := os.LookupEnv(servers)
	stderr := os.Stderr
	_ = os.Unsetenv(servers)
	os.Stderr = nil // writes to a nil file fail quietly
	return func() {
		os.Stderr = stderr
		if hadURLs {
			_ = os.Setenv(servers, urls)
		}
	}
}

// become turns the carrier into the program.
func (p *process) become(command backend.Command, streams []int) error {
	p.forgetTraps() // Delve's own, in the carrier's loader
	// Without this, a killed adapter would leave the program running.
	setup := [][]uint64{{unix.SYS_PRCTL, unix.PR_SET_PDEATHSIG, uint64(unix.SIGKILL)}}
	for standard, fd := range streams {
		setup = append(setup, []uint64{unix.SYS_DUP2, uint64(fd), uint64(standard)}, []uint64{unix.SYS_CLOSE, uint64(fd)})
	}
	if command.SharesTerminal {
		setup = append(setup, []uint64{unix.SYS_SETPGID, 0, uint64(unix.Getpgrp())})
	}
	for _, call := range setup {
		if _, err := p.inject(p.pid, call...); err != nil {
			return err
		}
	}
	vectors := [][]string{{command.Path}, command.Args, command.Env}
	block, _ := layOut(0, vectors)
	base, err := p.inject(p.pid, unix.SYS_MMAP, 0, uint64(len(block)), unix.PROT_READ|unix.PROT_WRITE,
		unix.MAP_PRIVATE|unix.MAP_ANONYMOUS, ^uint64(0), 0)
	if err != nil {
		return err
	}
	block, tables := layOut(base, vectors)
	if err := p.WriteMemory(block, base); err != nil {
		return err
	}
	if _, err := p.inject(p.pid, unix.SYS_EXECVE, base, tables[1], tables[2]); err != nil {
		return err
	}
	return p.awaitImage()
}

// layOut builds null-terminated tables of C strings for loading at base, where the first string
// lies. It returns the address of each table.
func layOut(base uint64, vectors [][]string) (block []byte, tables []uint64) {
	for _, vector := range vectors {
		var table []byte
		for _, text := range vector {
			table = binary.LittleEndian.AppendUint64(table, base+uint64(len(block)))
			block = append(append(block, text...), 0)
		}
		tables = append(tables, base+uint64(len(block)))
		block = binary.LittleEndian.AppendUint64(append(block, table...), 0)
	}
	return block, tables
}
