package adapter

import (
	"errors"
	"os"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/launch"
)

// withStreams keeps the program away from our own standard streams, which carry the protocol.
func (s *session) withStreams(launcher backend.Launcher) backend.Launcher {
	return func(command backend.Command) (process backend.Process, err error) {
		command.Stdin, command.SharesTerminal = s.options.Stdin, s.options.Stdin != nil
		if command.Stdin == nil {
			if command.Stdin, err = os.Open(os.DevNull); err != nil {
				return nil, err
			}
			defer func() { _ = command.Stdin.Close() }()
		}
		if command.Stdout, err = s.outputFor("stdout", s.options.Stdout); err != nil {
			return nil, err
		}
		if command.Stderr, err = s.outputFor("stderr", s.options.Stderr); err != nil {
			return nil, err
		}
		return launcher(command)
	}
}

func (s *session) outputFor(category string, given *os.File) (*os.File, error) {
	if given != nil {
		return given, nil
	}
	relay, err := launch.NewRelay(func(text string) {
		_ = s.out.Event("output", dap.OutputEventBody{Category: category, Output: text}) // as in send
	})
	if err != nil {
		return nil, err
	}
	s.relays = append(s.relays, relay)
	return relay.Input, nil
}

func (s *session) flushRelays() {
	for _, relay := range s.relays {
		relay.Flush()
	}
}

func (s *session) closeRelays() (err error) {
	for _, relay := range s.relays {
		err = errors.Join(err, relay.Close())
	}
	s.relays = nil
	return err
}
