package symbols

import (
	"cmp"
	"debug/dwarf"
	"slices"
	"sync"
)

// Debug is a module's DWARF.
type Debug struct {
	Data  *dwarf.Data
	Units []*Unit

	bias     uint64
	sections map[string][]byte
}

var debugSections = []string{"info", "abbrev", "line", "ranges", "str", "addr", "line_str", "str_offsets", "rnglists", "loc", "loclists"}

// loadDebug gives nil if the debug information is missing or malformed.
func loadDebug(section func(name string) []byte, bias uint64) *Debug {
	s := map[string][]byte{}
	for _, name := range debugSections {
		if s[name] = section(".debug_" + name); s["info"] == nil {
			return nil
		}
	}
	data, err := dwarf.New(s["abbrev"], nil, nil, s["info"], s["line"], nil, s["ranges"], s["str"])
	if err != nil {
		return nil
	}
	for name, contents := range s {
		if data.AddSection(".debug_"+name, contents) != nil {
			return nil
		}
	}
	debug := &Debug{Data: data, bias: bias, sections: s}
	for reader := data.Reader(); ; reader.SkipChildren() {
		entry, err := reader.Next()
		if entry == nil || err != nil {
			return debug
		}
		if entry.Tag == dwarf.TagCompileUnit {
			debug.Units = append(debug.Units, newUnit(debug, entry))
		}
	}
}

// ranges gives an entry's code, less any that the linker discarded and left at address 0.
func (d *Debug) ranges(entry *dwarf.Entry) (ranges []Range) {
	pairs, _ := d.Data.Ranges(entry)
	for _, pair := range pairs {
		if pair[0] != 0 && pair[0] < pair[1] {
			ranges = append(ranges, Range{d.bias + pair[0], d.bias + pair[1]})
		}
	}
	return ranges
}

func covers(ranges []Range, addr uint64) bool {
	return slices.ContainsFunc(ranges, func(r Range) bool { return r.Contains(addr) })
}

// FunctionAt finds the function whose code holds an address, or gives nil.
func (d *Debug) FunctionAt(addr uint64) *Function {
	for _, unit := range d.Units {
		if !covers(unit.ranges, addr) {
			continue
		}
		for _, function := range unit.Functions() {
			if covers(function.Ranges, addr) {
				return function
			}
		}
	}
	return nil
}

// Unit is a compilation unit.
type Unit struct {
	Debug *Debug
	// Files gives the source files by their numbers in the debug information.
	Files func() []string

	entry    *dwarf.Entry
	ranges   []Range
	rows     func() []Row
	contents func() unitContents
}

type unitContents struct {
	functions       []*Function
	globals, strays []dwarf.Offset
}

func newUnit(debug *Debug, entry *dwarf.Entry) *Unit {
	u := &Unit{Debug: debug, entry: entry, ranges: debug.ranges(entry)}
	u.Files, u.rows, u.contents = sync.OnceValue(u.readFiles), sync.OnceValue(u.readRows), sync.OnceValue(u.readContents)
	return u
}

// Producer names the compiler.
func (u *Unit) Producer() string {
	producer, _ := u.entry.Val(dwarf.AttrProducer).(string)
	return producer
}

// Functions lists the functions that have code.
func (u *Unit) Functions() []*Function { return u.contents().functions }

func (u *Unit) readContents() (contents unitContents) {
	reader := u.Debug.Data.Reader()
	reader.Seek(u.entry.Offset)
	var parents []*dwarf.Entry
	for {
		entry, err := reader.Next()
		if entry == nil || err != nil {
			return contents
		}
		switch entry.Tag {
		case 0:
			parents = parents[:max(len(parents)-1, 0)]
		case dwarf.TagSubprogram:
			if ranges := u.Debug.ranges(entry); len(ranges) > 0 {
				contents.functions = append(contents.functions, newFunction(u, entry, ranges))
			}
		case dwarf.TagVariable:
			if len(parents) == 1 && entry.Val(dwarf.AttrDeclaration) == nil {
				contents.globals = append(contents.globals, entry.Offset)
			} else if len(parents) == 2 && parents[1].Tag == dwarf.TagSubprogram && len(parents[1].Field) == 0 {
				contents.strays = append(contents.strays, entry.Offset)
			}
		default:
		}
		if entry.Children {
			parents = append(parents, entry)
		}
		if len(parents) == 0 {
			slices.SortStableFunc(contents.functions, func(a, b *Function) int { return cmp.Compare(a.Entry(), b.Entry()) })
			return contents
		}
	}
}
