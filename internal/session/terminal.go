package session

import (
	"context"
	"fmt"

	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/launch/peer"
	"github.com/dap-numba/dap-numba/internal/launch/terminal"
)

// openTerminal gives nil if the client has none. It releases the lock.
func openTerminal(s *shared, arguments launch.Arguments, notify func(string)) (*terminal.Terminal, error) {
	if !s.client.Abilities().HasTerminals || s.options.Launcher == "" {
		notify("This client has no terminal. The program writes to the debug console, and its standard input is empty.")
		return nil, nil
	}
	socket, err := peer.Listen()
	if err != nil {
		return nil, err
	}
	defer func() { _ = socket.Close() }() // it only listened
	request := func(ctx context.Context, refused func(error)) error {
		command := []string{s.options.Launcher, "terminal", socket.Addr().String()}
		return s.client.RunInTerminal(ctx, command, arguments.Console == "externalTerminal", refused)
	}
	var opened *terminal.Terminal
	err = s.workers.ask(s.ctx, request, func(ctx context.Context) (err error) {
		opened, err = terminal.Accept(ctx, socket)
		return err
	})
	if err != nil {
		opened.Close()
		return nil, fmt.Errorf("cannot start the program in a terminal: %w", err)
	}
	return opened, nil
}
