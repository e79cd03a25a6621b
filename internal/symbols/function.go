package symbols

import (
	"debug/dwarf"
	"strings"
	"sync"

	"github.com/go-delve/delve/pkg/dwarf/godwarf"
)

// Function is a function with code of its own.
type Function struct {
	Unit   *Unit
	Ranges []Range
	tree   func() *godwarf.Tree
}

func newFunction(unit *Unit, entry *dwarf.Entry, ranges []Range) *Function {
	return &Function{Unit: unit, Ranges: ranges, tree: sync.OnceValue(func() *godwarf.Tree {
		tree, err := godwarf.LoadTree(entry.Offset, unit.Debug.Data, unit.Debug.bias)
		if err != nil {
			return godwarf.EntryToTree(&dwarf.Entry{Offset: entry.Offset, Tag: entry.Tag, Field: entry.Field})
		}
		return tree
	})}
}

// Entry is the address of the first instruction.
func (f *Function) Entry() uint64 { return f.Ranges[0].Start }

// Name is the name in the source, or "".
func (f *Function) Name() string { return nameOf(f.tree()) }

func nameOf(entry *godwarf.Tree) string {
	name, _ := entry.Val(dwarf.AttrName).(string)
	return name
}

func intOf(entry *godwarf.Tree, attribute dwarf.Attr) int {
	value, _ := entry.Val(attribute).(int64)
	return int(value)
}

// Call is a function, or one inlined into it, as seen from one address.
type Call struct {
	Name         string
	File         string
	Line         int
	DeclaredLine int
	// Variables are those in scope, from the outermost block inwards.
	Variables []Variable
	// Instance tells the inlined copies of one function apart.
	Instance dwarf.Offset
}

// Calls lists the calls in progress at an address, from the innermost inlined one to the function.
func (f *Function) Calls(addr uint64) []Call {
	var calls []Call
	for scope := f.tree(); scope != nil; {
		if scope.Tag != dwarf.TagLexDwarfBlock {
			if len(calls) > 0 {
				calls[0].File, calls[0].Line = f.Unit.file(intOf(scope, dwarf.AttrCallFile)), intOf(scope, dwarf.AttrCallLine)
			}
			calls = append([]Call{{Name: nameOf(scope), DeclaredLine: intOf(scope, dwarf.AttrDeclLine), Instance: scope.Offset}}, calls...)
		}
		children := scope.Children
		scope = nil
		for _, child := range children {
			switch child.Tag {
			case dwarf.TagVariable, dwarf.TagFormalParameter:
				if nameOf(child) != "" && child.Val(dwarf.AttrDeclaration) == nil {
					calls[0].Variables = append(calls[0].Variables, newVariable(f, child))
				}
			case dwarf.TagLexDwarfBlock, dwarf.TagInlinedSubroutine:
				if child.ContainsPC(addr) {
					scope = child
				}
			default:
			}
		}
	}
	row := f.RowAt(addr)
	calls[0].File, calls[0].Line = row.File, row.Line
	return calls
}

// Globals lists the variables at the top level of the function's unit.
func (f *Function) Globals() []Variable { return f.variablesAt(f.Unit.contents().globals) }

// Strays lists the unit's static locals that LLVM left under no function in particular.
func (f *Function) Strays() []Variable { return f.variablesAt(f.Unit.contents().strays) }

// IsOptimised goes by the options that GCC records, or by an attribute that Clang adds only then.
func (f *Function) IsOptimised() bool {
	const gnuAllCallSites dwarf.Attr = 0x2117
	if producer := f.Unit.Producer(); strings.HasPrefix(producer, "GNU") {
		last := strings.LastIndex(producer, " -O")
		return last >= 0 && !strings.HasPrefix(producer[last:], " -O0")
	}
	return f.tree().Val(dwarf.AttrCallAllCalls) != nil || f.tree().Val(gnuAllCallSites) != nil
}

func (f *Function) variablesAt(offsets []dwarf.Offset) (variables []Variable) {
	debug := f.Unit.Debug
	for _, offset := range offsets {
		if tree, err := godwarf.LoadTree(offset, debug.Data, debug.bias); err == nil && nameOf(tree) != "" {
			variables = append(variables, newVariable(f, tree))
		}
	}
	return variables
}
