package numba

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/launch"
	"github.com/dap-numba/dap-numba/internal/regularfile"
	"github.com/dap-numba/dap-numba/internal/source"
)

//go:embed agent/*.py agent/_dap_numba/*.py agent/_dap_numba/fast/*.py agent/_dap_numba/checks/*.py agent/_dap_numba/checks/*.so
var agentFiles embed.FS

// agent is our end of the channel that agent/_dap_numba/channel.py describes.
type agent struct {
	dir      string
	version  int
	pid      int // 0 until the process exists
	settings settings
	events   regularfile.Tail[event]
	started  bool
	// wanted has the functions with breakpoints, the libraries' files with any, and the checks.
	wanted []string
	// inviteDebugpy is nil if debugpy is not to be started.
	inviteDebugpy func() error
}

type settings struct {
	JustMyCode      bool             `json:"just_my_code"`
	BoundsCheck     bool             `json:"bounds_check"`
	Serial          bool             `json:"serial"`
	BreakpointFiles []string         `json:"breakpoint_files,omitempty"`
	Debugpy         *debugpySettings `json:"debugpy,omitempty"`
	// TraceCompiler lets debugpy stop in code that Numba's compiler runs.
	TraceCompiler bool `json:"trace_compiler,omitempty"`
	// AlwaysDebug leaves out the fast copies.
	AlwaysDebug bool `json:"always_debug,omitempty"`
	// SerialIfWatched makes a prange loop serial if it is among what is Watched.
	SerialIfWatched bool    `json:"serial_if_watched,omitempty"`
	Watched         watched `json:"watched,omitzero"`
	// Checks are compiled into each function from now on.
	Checks check.Set `json:"checks,omitempty"`
}

// watched is what the user is looking at.
type watched struct {
	Lines      map[string][]int `json:"lines,omitempty"`
	Functions  []string         `json:"functions,omitempty"`
	Everything bool             `json:"everything,omitempty"`
}

func settingsFor(plan *launch.Plan) settings {
	always, automatic := plan.DebugBuild == launch.Always, plan.Parallel == launch.Auto
	return settings{
		JustMyCode:      plan.JustMyCode,
		BoundsCheck:     plan.BoundsCheck,
		Serial:          plan.Parallel == launch.Serial || automatic && always && !plan.Unattended,
		AlwaysDebug:     always,
		SerialIfWatched: automatic,
		Checks:          plan.CheckSet(),
	}
}

// event is a line of the events file. Each kind sets only some fields.
type event struct {
	Notice string `json:"notice"`
	Spot   *spot  `json:"spot"`

	Hooked      bool          `json:"hooked"`
	JITDisabled bool          `json:"jit_disabled"`
	Python      *pythonLayout `json:"python"`
	Reentry     *reentry      `json:"reentry"`
	Unsupported string        `json:"unsupported"`

	// Interpreted names a function whose Python the program has reached. If it Waits, it looks for errands next.
	Interpreted *struct {
		Name  string
		Waits bool
	} `json:"interpreted"`

	// Trouble says why the function at Source has no code to stop in.
	Source  pythonFunction `json:"source"`
	Trouble string         `json:"trouble"`
}

// installAgent writes the agent out, and has Python find it first.
func installAgent(plan *launch.Plan) (*agent, error) {
	a := &agent{
		dir:      agentDir(plan),
		version:  channelVersion,
		settings: settingsFor(plan),
	}
	files, err := fs.Sub(agentFiles, "agent")
	if err == nil {
		err = os.CopyFS(a.dir, files)
	}
	if err == nil {
		err = a.write("version", []byte(strconv.Itoa(channelVersion)))
	}
	if err == nil && plan.IsPython {
		err = a.write("python", []byte(plan.Command().Path))
	}
	if err == nil && plan.Unattended {
		err = a.write("unattended", nil)
	}
	if err == nil && plan.SubProcess {
		err = a.write("children", nil)
	}
	if err != nil {
		return nil, err
	}
	_ = shareBytecode(files, a.dir) // without it, the launch is only slower
	path := a.dir
	if own, ok := plan.Environment["PYTHONPATH"]; ok {
		path += string(os.PathListSeparator) + own
	}
	plan.Environment["PYTHONPATH"] = path
	return a, a.writeSettings()
}

func agentDir(plan *launch.Plan) string { return filepath.Join(plan.TempDir, "agent") }

// findAgent gives nil unless the process was started with one, and an error if that is not one that we
// can talk to. Its settings stay as they were.
func findAgent(plan *launch.Plan) (a *agent, err error) {
	a = &agent{dir: agentDir(plan), pid: int(plan.ProcessID)}
	if a.version, err = versionOf(a.dir); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(a.dir, "settings"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &a.settings)
	}
	if err != nil {
		return nil, err
	}
	return a, nil
}

// Code that extends Numba is run by its compiler.
var extendsNumba = regexp.MustCompile(`\b(extending|generated_jit|overload\w*|intrinsic|lower_builtin)\b`)

// expect names the files that have breakpoints.
func (a *agent) expect(files []string) error {
	a.settings.BreakpointFiles, a.settings.TraceCompiler = nil, false
	for _, file := range files {
		text, err := source.ReadText(file)
		if err != nil { // the first agent would open it, even if it is a FIFO
			continue
		}
		a.settings.BreakpointFiles = append(a.settings.BreakpointFiles, file)
		if a.version >= 2 && extendsNumba.MatchString(text) { // the first fails on a setting that it does not know
			a.settings.TraceCompiler = true
		}
	}
	return a.writeSettings()
}

// look names the lines and functions that have breakpoints, and the checks.
func (a *agent) look(interest engine.Interest) error {
	now := watched{Functions: interest.Functions, Everything: interest.Checks.Has(check.NaN)}
	for _, site := range interest.Lines {
		if now.Lines == nil {
			now.Lines = map[string][]int{}
		}
		now.Lines[site.File] = append(now.Lines[site.File], site.Line)
	}
	if a.version < 2 || reflect.DeepEqual(now, a.settings.Watched) && interest.Checks == a.settings.Checks {
		return nil
	}
	a.settings.Watched, a.settings.Checks = now, interest.Checks
	return a.writeSettings()
}

// python gives the interpreter with which the program was started, or "".
func (a *agent) python() string {
	path, _ := os.ReadFile(filepath.Join(a.dir, "python")) // the first version has none
	return string(path)
}

// own names a file that is about this process alone.
func (a *agent) own(name string) string { return fmt.Sprint(name, ".", a.pid) }

func (a *agent) writeSettings() error {
	data, err := json.Marshal(a.settings)
	if err != nil {
		return err
	}
	if a.pid == 0 {
		return a.write("settings", data)
	}
	return a.write(a.own("settings"), data)
}

// write replaces a file in one step, since the agent may be reading it. The folder is private, but
// may be another user's, if root has attached.
func (a *agent) write(name string, data []byte) error {
	dir, err := os.OpenRoot(a.dir)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	draft := fmt.Sprint(name, ".new", os.Getpid())
	if err := dir.WriteFile(draft, data, 0o644); err != nil {
		return err
	}
	if err := dir.Chmod(draft, 0o644); err != nil { // whatever our umask
		return err
	}
	return dir.Rename(draft, name)
}

// newEvents gives the whole lines that the agent has written since the last call.
func (a *agent) newEvents() []event {
	events, err := a.events.Read(filepath.Join(a.dir, a.own("events")))
	a.started = a.started || err == nil
	for i := range events {
		events[i].Notice, events[i].Trouble = source.WithoutColour(events[i].Notice), source.WithoutColour(events[i].Trouble)
	}
	return events
}
