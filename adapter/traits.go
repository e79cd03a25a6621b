package adapter

import (
	"net/url"
	"path/filepath"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/types"
)

// clientTraits is what the client said of itself.
type clientTraits struct {
	tree                         types.Client
	firstLine, firstColumn       int
	usesURIs                     bool
	hasTerminals, startsSessions bool
	showsProgress                bool
}

func traitsOf(arguments dap.InitializeRequestArguments) clientTraits {
	traits := clientTraits{
		// nvim-dap calls itself "neovim".
		tree:         types.Client{Pages: arguments.SupportsVariablePaging, SortsByName: arguments.ClientID == "neovim"},
		usesURIs:     arguments.PathFormat == "uri",
		hasTerminals: arguments.SupportsRunInTerminalRequest, startsSessions: arguments.SupportsStartDebuggingRequest,
		showsProgress: arguments.SupportsProgressReporting,
	}
	if arguments.LinesStartAt1 {
		traits.firstLine = 1
	}
	if arguments.ColumnsStartAt1 {
		traits.firstColumn = 1
	}
	return traits
}

func (c clientTraits) lineToClient(line int) int   { return line - 1 + c.firstLine }
func (c clientTraits) lineFromClient(line int) int { return line + 1 - c.firstLine }

func (c clientTraits) pathFromClient(path string) string {
	if uri, err := url.Parse(path); c.usesURIs && err == nil && uri.Scheme == "file" {
		return uri.Path
	}
	return path
}

func (c clientTraits) source(path string) *dap.Source {
	source := &dap.Source{Name: filepath.Base(path), Path: path}
	if c.usesURIs {
		source.Path = (&url.URL{Scheme: "file", Path: path}).String()
	}
	return source
}
