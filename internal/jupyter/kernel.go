// Package jupyter debugs notebooks. Its kernel is a proxy in front of ipykernel, which it runs under the adapter.
//
// ipykernel keeps the shell and stdin channels. The proxy has control, on which Jupyter's debuggers speak, and also
// iopub and the heartbeat, which must work while the process is stopped or compiled code holds the GIL.
package jupyter

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/jupyter/wire"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/panics"
)

// Profile does not page: JupyterLab claims to, and never does.
var Profile = client.Profile{ID: "jupyter"}

// kernel is one life of ipykernel.
type kernel struct {
	adapter    *client.Client
	folder     folder
	channels   *channels
	session    *session
	reporter   *reporter
	interrupts *interrupter
	// status is ipykernel's, once the adapter's listener has ended.
	status int
}

// Serve runs a kernel until it is shut down or dies, and gives its exit status. keys say how to run Python.
func Serve(ctx context.Context, adapter *client.Client, keys launch.Arguments, connectionFile string) (int, error) {
	connection, err := wire.ReadConnection(connectionFile)
	if err != nil {
		return 0, err
	}
	shared, err := newFolder()
	if err != nil {
		return 0, err
	}
	defer shared.remove()
	k := &kernel{adapter: adapter, folder: shared, status: 1}
	if k.interrupts, err = newInterrupter(adapter, shared); err != nil {
		return 0, err
	}
	k.channels = newChannels(connection)
	k.reporter = newReporter(adapter, k.channels, shared, k.interrupts)
	k.session = newSession(adapter, k.channels, shared, k.reporter)
	return k.run(ctx, keys, connectionFile)
}

func (k *kernel) run(ctx context.Context, keys launch.Arguments, connectionFile string) (int, error) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	listen := k.adapter.Share()
	var running sync.WaitGroup
	running.Go(func() {
		defer panics.Log()
		defer end()
		listen(k.hear)
	})
	running.Go(func() {
		defer panics.Log()
		defer k.adapter.Close() // at which it ends ipykernel
		k.watchServer(ctx)
	})
	defer k.channels.close()
	err := k.channels.listen(k.hearControl)
	if err == nil {
		err = k.launch(keys, connectionFile)
	}
	if err == nil {
		k.channels.relay(ctx, k.folder)
	}
	if err != nil {
		end()
	}
	running.Wait()
	return k.status, err
}

func (k *kernel) launch(keys launch.Arguments, connectionFile string) error {
	cells := k.folder.cells()
	keys.Module, keys.Args, keys.Cwd = "_dap_numba.kernel", []string{"-f", connectionFile}, "."
	keys.Env = map[string]*string{"DAP_NUMBA_CELLS": &cells}
	if err := k.session.initialize(); err != nil {
		return err
	}
	if err := k.adapter.Call("launch", keys, nil); err != nil {
		return err
	}
	k.reporter.setFilters(nil)
	return k.adapter.Call("configurationDone", nil, nil)
}

// watchServer returns when the server that started us has gone, or the kernel is over.
func (k *kernel) watchServer(ctx context.Context) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT) // a front end may ignore the kernelspec's interrupt_mode
	server, isDependent := os.Getppid(), os.Getenv("JPY_PARENT_PID") != ""
	for ticks := time.Tick(time.Second); !isDependent || os.Getppid() == server; {
		select {
		case <-ctx.Done():
			return
		case <-signals:
			k.interrupts.interrupt()
		case <-ticks:
		}
	}
}

func (k *kernel) hearControl(message wire.Message, frames wire.Frames) {
	switch message.Type {
	case "debug_request":
		if k.session.handle(message) {
			return
		}
	case "interrupt_request": // ipykernel could not answer while compiled code holds the GIL
		k.channels.setState(message, "busy")
		k.interrupts.interrupt()
		k.channels.reply(message, "interrupt_reply", map[string]string{"status": "ok"})
		return
	case "shutdown_request":
		k.session.release()
	}
	k.channels.forward(frames)
}

// hear takes the adapter's events.
func (k *kernel) hear(event client.Message) {
	var err error
	switch event.Event {
	case "process":
		var body dap.ProcessEventBody
		err = event.Decode(&body)
		k.interrupts.aimAt(body.SystemProcessId)
	case "exited":
		var body dap.ExitedEventBody
		err = event.Decode(&body)
		k.status = body.ExitCode
		k.interrupts.aimAt(0)
	case "terminated":
		k.adapter.Close()
	case "initialized":
	default:
		err = k.session.hear(event)
	}
	logError(err)
}

// logError writes to the server's log.
func logError(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		fmt.Fprintln(os.Stderr, "dap-numba:", err)
	}
}
