package native

import (
	"debug/dwarf"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/internal/source"
	"github.com/dap-numba/dap-numba/internal/symbols"
	"github.com/dap-numba/dap-numba/types"
)

// Code is a module of C or C++.
type Code struct {
	runtime *Runtime
	module  *symbols.Module
	// dormant code is installed software in which no breakpoint has bound.
	dormant bool

	outlines map[*symbols.Function]*outline
	entries  []uint64 // nil until asked for
	typeAt   func(dwarf.Offset) types.Type
	mentions map[string]bool
}

var _ engine.Code = (*Code)(nil)

func newCode(runtime *Runtime, module *symbols.Module, dormant bool) *Code {
	return &Code{
		runtime: runtime, module: module, dormant: dormant,
		outlines: map[*symbols.Function]*outline{}, mentions: map[string]bool{},
	}
}

// mayMention remembers the module's answer.
func (c *Code) mayMention(name string) bool {
	if _, asked := c.mentions[name]; !asked {
		c.mentions[name] = c.module.MayMention(name)
	}
	return c.mentions[name]
}

// functions gives those of the units with a source file that passes a test.
func (c *Code) functions(wanted func(file string) bool) iter.Seq[*symbols.Function] {
	return func(yield func(*symbols.Function) bool) {
		debug := c.module.Debug()
		if debug == nil {
			return
		}
		for _, unit := range debug.Units {
			if !slices.ContainsFunc(unit.Files(), wanted) {
				continue
			}
			for _, function := range unit.Functions() {
				if !yield(function) {
					return
				}
			}
		}
	}
}

func (c *Code) outline(function *symbols.Function) *outline {
	if c.outlines[function] == nil {
		c.outlines[function] = newOutline(c.module, function)
	}
	return c.outlines[function]
}

// Line implements engine.Code.
func (c *Code) Line(file string, line int) (sites []engine.Site) {
	// In the user's own modules, the file may go by a link's name.
	if strings.HasSuffix(file, ".py") && c.module.Path != "" || c.dormant && (strings.HasSuffix(file, ".cl") || !c.mayMention(filepath.Base(file))) {
		return nil
	}
	isFile := func(name string) bool { return c.runtime.plan.Paths.Real(name) == file }
	for function := range c.functions(isFile) {
		for _, row := range c.outline(function).stopsFor(isFile, line) {
			sites = append(sites, siteOf(row))
		}
	}
	if len(sites) == 0 {
		return nil
	}
	nearest := slices.MinFunc(sites, func(a, b engine.Site) int { return a.Line - b.Line }).Line
	if text, _ := source.ReadText(file); nearest != line && InStringLiteral(text, line) { // it may be a kernel's
		return nil
	}
	c.dormant = false
	return slices.DeleteFunc(sites, func(site engine.Site) bool { return site.Line != nearest })
}

func siteOf(row symbols.Row) engine.Site {
	return engine.Site{Addr: row.Addr, File: row.File, Line: row.Line}
}

// Beginnings gives where the body of each of the user's functions starts, inlined or not.
func (c *Code) Beginnings(wanted func(name string) bool) (sites []engine.Site) {
	for function := range c.functions(c.runtime.isUserSource) {
		for _, row := range c.outline(function).beginnings(wanted) {
			if c.runtime.isUserSource(row.File) {
				sites = append(sites, siteOf(row))
			}
		}
	}
	return sites
}

// Function implements engine.Code. A C++ name may be plain or qualified.
func (c *Code) Function(name string) []engine.Site {
	plain := name[strings.LastIndex(name, ":")+1:]
	if c.dormant || !c.mayMention(plain) {
		return nil
	}
	return slices.DeleteFunc(c.Beginnings(func(candidate string) bool { return candidate == plain }), func(site engine.Site) bool {
		return name != plain && !strings.HasSuffix("::"+c.module.FunctionName(site.Addr), "::"+name)
	})
}

// Entries implements engine.Code.
func (c *Code) Entries() []uint64 {
	if c.entries == nil && !c.dormant {
		c.entries = []uint64{}
		for _, site := range c.Beginnings(func(string) bool { return true }) {
			c.entries = append(c.entries, site.Addr)
		}
	}
	return c.entries
}

// Steps implements engine.Code.
func (c *Code) Steps(addr uint64) (steps []uint64) {
	if function := c.FunctionAt(addr); function != nil {
		for _, run := range c.outline(function).runs {
			steps = append(steps, run.Addr)
		}
	}
	return steps
}

// FunctionAt finds the function around an address, or gives nil.
func (c *Code) FunctionAt(addr uint64) *symbols.Function {
	if c.dormant || c.module.Debug() == nil {
		return nil
	}
	return c.module.Debug().FunctionAt(addr)
}

var _ engine.Locator = (*Code)(nil)

// Locate implements engine.Locator.
func (c *Code) Locate(addr uint64) (engine.Site, bool) {
	function := c.FunctionAt(addr)
	if function == nil {
		return engine.Site{}, false
	}
	row := function.RowAt(addr)
	return siteOf(row), row.Line != 0
}
