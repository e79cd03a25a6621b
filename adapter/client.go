package adapter

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"path/filepath"
	"strconv"
	"unicode/utf16"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/session"
	"github.com/dap-numba/dap-numba/types"
)

// client is the other end: what it said of itself, and the requests of ours that it has yet to answer.
type client struct {
	out     *outbox
	known   bool
	traits  dap.InitializeRequestArguments
	awaited map[int]awaited // by the request's number
}

type awaited struct {
	ctx     context.Context // ends once no one cares
	refused func(error)
}

func newClient(out *outbox) *client { return &client{out: out, awaited: map[int]awaited{}} }

func (c *client) isKnown() bool { return c.known }

func (c *client) introduce(traits dap.InitializeRequestArguments) { c.known, c.traits = true, traits }

func (c *client) tree() types.Client {
	return types.Client{Pages: c.traits.SupportsVariablePaging, SortsByName: c.isNvimDAP()}
}

func (c *client) isNvimDAP() bool { return c.traits.ClientID == "neovim" }

func (c *client) isHeadless() bool { return c.traits.ClientID == "dap-numba" }

// startOfLast gives the position of the last so many UTF-16 units of a text.
func (c *client) startOfLast(text string, length int) int {
	units := utf16.Encode([]rune(text))
	before := units[:max(len(units)-length, 0)]
	if c.isNvimDAP() { // it takes a count of bytes, whatever it has said of its columns
		return len(string(utf16.Decode(before)))
	}
	return len(before) + c.firstColumn()
}

func first(startsAt1 bool) int {
	if startsAt1 {
		return 1
	}
	return 0
}

func (c *client) firstLine() int   { return first(c.traits.LinesStartAt1) }
func (c *client) firstColumn() int { return first(c.traits.ColumnsStartAt1) }

func (c *client) lineToClient(line int) int   { return line - 1 + c.firstLine() }
func (c *client) lineFromClient(line int) int { return line + 1 - c.firstLine() }

func (c *client) usesURIs() bool { return c.traits.PathFormat == "uri" }

func (c *client) pathFromClient(path string) string {
	uri, err := url.Parse(path)
	if c.usesURIs() && err == nil && uri.Scheme == "file" {
		return uri.Path
	}
	return path
}

func (c *client) source(path string) *dap.Source {
	source := &dap.Source{Name: filepath.Base(path), Path: path}
	if c.usesURIs() {
		source.Path = (&url.URL{Scheme: "file", Path: path}).String()
	}
	return source
}

// progressOf is nil if the client shows none.
func (c *client) progressOf(request int) debugger.Progress {
	if !c.traits.SupportsProgressReporting {
		return nil
	}
	return progress{out: c.out, id: strconv.Itoa(request), request: request}
}

// Busy implements session.Client.
func (c *client) Busy(title string) (end func()) {
	if !c.traits.SupportsProgressReporting {
		return func() {}
	}
	shown := progress{out: c.out, id: title}
	shown.Begin(title)
	return shown.End
}

// Abilities implements session.Client.
func (c *client) Abilities() session.Abilities {
	return session.Abilities{HasTerminals: c.traits.SupportsRunInTerminalRequest, StartsSessions: c.traits.SupportsStartDebuggingRequest}
}

// RunInTerminal implements session.Client.
func (c *client) RunInTerminal(ctx context.Context, command []string, external bool, refused func(error)) error {
	arguments := dap.RunInTerminalRequestArguments{Kind: "integrated", Title: "dap-numba", Args: command}
	if external {
		arguments.Kind = "external"
	}
	return c.ask("runInTerminal", arguments, awaited{ctx, refused})
}

// StartSession implements session.Client.
func (c *client) StartSession(ctx context.Context, configuration map[string]any, refused func(error)) error {
	arguments := dap.StartDebuggingRequestArguments{Request: "attach", Configuration: configuration}
	return c.ask("startDebugging", arguments, awaited{ctx, refused})
}

func (c *client) ask(command string, arguments any, answer awaited) error {
	maps.DeleteFunc(c.awaited, func(_ int, earlier awaited) bool { return earlier.ctx.Err() != nil })
	number, err := c.out.request(command, arguments)
	if err == nil {
		c.awaited[number] = answer
	}
	return err
}

// reply is the client's response to a request of ours.
type reply struct {
	To      int    `json:"request_seq"`
	Success bool   `json:"success"`
	Message string `json:"message"`
}

func (c *client) hear(response reply) {
	answer, isAwaited := c.awaited[response.To]
	delete(c.awaited, response.To)
	if isAwaited && !response.Success {
		answer.refused(errors.New(cmp.Or(response.Message, "the editor refused")))
	}
}
