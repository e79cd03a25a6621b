package headless

import (
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/cli/client"
)

// Account is what `run` would say of an exception or a crash, for another client of the adapter to show.
type Account struct {
	// Class is "" if only the interpreter knows it.
	Class string
	Text  string
	// Caller is the innermost interpreted call, which will be in the traceback. It has no Line if there is none.
	Caller Frame
	// Place is the line that raised.
	Place Frame
	// IsInterrupt means that the exception is the one that the client has asked for.
	IsInterrupt bool
}

// IsCrash recognises a signal.
func (a Account) IsCrash() bool { return isSignal(a.Class) }

// AccountOf reads a stop, during an interrupt or not. Each variable takes one line.
func AccountOf(c *client.Client, event dap.StoppedEventBody, cells Cells, isInterrupting bool) (Account, error) {
	s := &session{client: c, family: &family{}}
	stop, err := s.inspect(event)
	if err != nil || stop.Exception == nil {
		return Account{}, err
	}
	account := Account{Class: stop.Exception.Class, Caller: stop.caller, Place: stop.top()}
	if account.Class == "Exception" && strings.HasPrefix(stop.Exception.Message, "<unavailable") {
		account.Class, account.IsInterrupt, stop.Exception = "", isInterrupting, nil
	}
	var text page
	switch {
	case account.IsInterrupt:
		text.calls("Interrupted", cells.stop(stop))
	case stop.Exception == nil:
		text.calls("Raised", cells.stop(stop))
	default:
		text.heading(cells.stop(stop))
	}
	text.variables(stop)
	if stop.unheard && !account.IsCrash() && !account.IsInterrupt {
		text.WriteString(lostNotice)
	}
	account.Text = text.String()
	return account, nil
}
