package session

import (
	"errors"
	"os"

	"github.com/dap-numba/dap-numba/internal/backend"
	"github.com/dap-numba/dap-numba/internal/launch"
)

// streams keeps the program away from our own standard streams, which may carry the protocol.
type streams struct {
	client  Client
	options Options
	relays  []*launch.Relay
}

func newStreams(client Client, options Options) *streams {
	return &streams{client: client, options: options}
}

// givenTo makes a launcher start its program with the streams.
func (s *streams) givenTo(launcher backend.Launcher) backend.Launcher {
	return func(command backend.Command) (_ backend.Process, err error) {
		command.Stdin = s.options.Stdin
		command.SharesTerminal = s.options.Stdin != nil
		if command.Stdin == nil {
			command.Stdin, err = os.Open(os.DevNull)
			if err != nil {
				return nil, err
			}
			defer func() { _ = command.Stdin.Close() }() // the program has its own copy
		}
		command.Stdout, err = s.outputFor("stdout", s.options.Stdout)
		if err != nil {
			return nil, err
		}
		command.Stderr, err = s.outputFor("stderr", s.options.Stderr)
		if err != nil {
			return nil, err
		}
		return launcher(command)
	}
}

func (s *streams) outputFor(category string, given *os.File) (*os.File, error) {
	if given != nil {
		return given, nil
	}
	relay, err := launch.NewRelay(func(text string) { s.client.Output(category, text) })
	if err != nil {
		return nil, err
	}
	s.relays = append(s.relays, relay)
	return relay.Input, nil
}

// flush delivers all that the program has written so far.
func (s *streams) flush() {
	for _, relay := range s.relays {
		relay.Flush()
	}
}

func (s *streams) close() (err error) {
	for _, relay := range s.relays {
		err = errors.Join(err, relay.Close())
	}
	s.relays = nil
	return err
}

// bequeath lets the program go on writing after close.
func (s *streams) bequeath() (err error) {
	s.flush()
	for _, relay := range s.relays {
		err = errors.Join(err, relay.Bequeath())
	}
	return err
}
