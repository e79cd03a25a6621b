package jupyter

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/dap-numba/dap-numba/internal/cli/headless"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/regularfile"
)

// notebook is the part of an .ipynb file that is run.
type notebook struct {
	Format   int `json:"nbformat"`
	Metadata struct {
		Kernelspec struct{ Language string }
	}
	Cells []struct {
		Type   string `json:"cell_type"`
		Source lines
	}
}

// lines is text that a notebook may hold whole, or as a list of its lines.
type lines string

func (l *lines) UnmarshalJSON(data []byte) error {
	var parts []string
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(l))
	}
	*l = lines(strings.Join(parts, ""))
	return nil
}

// readCode gives the cells that Run All would number: those with any code.
func readCode(path string) (code []string, err error) {
	file, _, err := regularfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var read notebook
	if err := json.NewDecoder(unicode.UTF8BOM.NewDecoder().Reader(file)).Decode(&read); errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty")
	} else if err != nil {
		return nil, fmt.Errorf("it is not a notebook's JSON: %w", err)
	}
	if read.Format != 4 {
		return nil, fmt.Errorf(`its "nbformat" is %d, not 4. Jupyter converts an older one as it saves it`, read.Format)
	}
	if language := read.Metadata.Kernelspec.Language; language != "" && !strings.HasPrefix(strings.ToLower(language), "python") {
		return nil, fmt.Errorf("its language is %.40q, not Python", language)
	}
	for _, cell := range read.Cells {
		if cell.Type == "code" && strings.TrimSpace(string(cell.Source)) != "" {
			code = append(code, strings.ReplaceAll(string(cell.Source), "\r\n", "\n"))
		}
	}
	return code, nil
}

// PrepareNotebook changes a run whose program is a notebook into one of the agent's notebook.py, with a file for each cell.
func PrepareNotebook(options *headless.Options) (remove func(), err error) {
	keys := &options.Launch
	if keys.NoDebug {
		return nil, errors.New("a notebook runs only under the debugger: for a plain run, use `jupyter execute`")
	}
	path := keys.Program
	if !filepath.IsAbs(path) {
		path = filepath.Join(keys.Cwd, path)
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	code, err := readCode(path)
	if err != nil {
		return nil, fmt.Errorf("cannot run the notebook %s: %w", path, err)
	}
	folder, remove, err := launch.MakeTempDir()
	if err != nil {
		return nil, err
	}
	options.Cells = headless.Cells{Notebook: path, Numbers: map[string]int{}}
	for i, text := range code {
		file := filepath.Join(folder, fmt.Sprintf("cell-%d.py", i+1))
		options.Cells.Numbers[file] = i + 1
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			remove()
			return nil, err
		}
	}
	keys.Program, keys.Module, keys.Args = "", "_dap_numba.notebook", append([]string{path, folder}, keys.Args...)
	return remove, nil
}
