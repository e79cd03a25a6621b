package debugbuild

import (
	"debug/dwarf"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/expr/clc"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/vectors"
)

// Names is what the source's names mean at a site, other than its variables.
type Names struct {
	program *Program
	site    *Site
	unit    *llvm.Node
	macros  map[string]clc.Macro // nil until one is asked for
}

// NamesAt gives those of a site.
func (k *Kernel) NamesAt(site *Site) *Names {
	if site.names == nil {
		site.names = &Names{program: k.program, site: site, unit: site.Function.subprogram.Get("unit")}
	}
	return site.names
}

// Macro finds one of the program's macros, or one from the options.
func (n *Names) Macro(name string) (clc.Macro, bool) {
	if n.macros == nil {
		n.macros = map[string]clc.Macro{}
		top := n.unit.Get("macros").Items()
		// The options are listed after the source, though they come before it.
		n.readMacros("", slices.DeleteFunc(slices.Clone(top), isMacroFile))
		for _, source := range slices.DeleteFunc(top, func(node *llvm.Node) bool { return !isMacroFile(node) }) {
			n.readMacros(n.mainFile(), source.Get("nodes").Items())
		}
	}
	macro, ok := n.macros[name]
	return macro, ok
}

func isMacroFile(node *llvm.Node) bool { return node.Kind == "DIMacroFile" }

// mainFile is the site's file, unless that was included. The list of macros has PoCL's name for it.
func (n *Names) mainFile() string {
	var includes func(nodes []*llvm.Node) bool
	includes = func(nodes []*llvm.Node) bool {
		return slices.ContainsFunc(nodes, func(node *llvm.Node) bool {
			return isMacroFile(node) && (fileOf(node) == n.site.File || includes(node.Get("nodes").Items()))
		})
	}
	if includes(n.unit.Get("macros").Items()) {
		return ""
	}
	return n.site.File
}

// readMacros reports whether it has come to the site.
func (n *Names) readMacros(file string, nodes []*llvm.Node) (isAtSite bool) {
	for _, node := range nodes {
		if file == n.site.File && int(node.Int("line")) > n.site.Line {
			break
		}
		name, parameters, isFunction := strings.Cut(strings.TrimSuffix(node.Text("name"), ")"), "(")
		switch {
		case isMacroFile(node):
			if n.readMacros(fileOf(node), node.Get("nodes").Items()) {
				return true
			}
		case node.Word("type") == "DW_MACINFO_undef":
			delete(n.macros, name)
		case !isPoCLs(file) || strings.HasPrefix(name, "CLK_"): // its others only rename built-in functions
			n.macros[name] = clc.Macro{
				IsFunction: isFunction, Body: node.Text("value"),
				Parameters: strings.FieldsFunc(parameters, func(r rune) bool { return r == ',' }),
			}
		}
	}
	return file == n.site.File
}

// nearest picks the declaration in the innermost scope around the site.
func (n *Names) nearest(declarations []*llvm.Node, matches func(*llvm.Node) bool) *llvm.Node {
	declarations = slices.DeleteFunc(declarations, func(node *llvm.Node) bool { return !matches(node) })
	for scope := n.site.scope; scope != nil; scope = scope.Get("scope") {
		if i := slices.IndexFunc(declarations, func(node *llvm.Node) bool { return node.Get("scope") == scope }); i >= 0 {
			return declarations[i]
		}
	}
	if i := slices.IndexFunc(declarations, func(node *llvm.Node) bool { return node.Get("scope") == nil }); i >= 0 {
		return declarations[i]
	}
	return nil
}

// Enumerator finds a constant of an enumeration.
func (n *Names) Enumerator(name string) (types.Value, bool) {
	indexIn := func(enumeration *llvm.Node) int {
		return slices.IndexFunc(enumeration.Get("elements").Items(), func(constant *llvm.Node) bool { return nameOf(constant) == name })
	}
	enumeration := n.nearest(n.unit.Get("enums").Items(), func(node *llvm.Node) bool { return indexIn(node) >= 0 })
	if enumeration == nil {
		return nil, false
	}
	value := enumeration.Get("elements").Items()[indexIn(enumeration)].Int("value")
	if value != int64(int32(value)) { // Clang lets it have the enumeration's own type
		return n.program.typeOf(enumeration.Get("baseType")).At(vectors.Integer(vectors.Long, uint64(value)).Memory(), 0), true
	}
	return vectors.Integer(vectors.Int, uint64(value)).Value(), true
}

var keywords = map[dwarf.Tag]string{dwarf.TagStructType: "struct ", dwarf.TagUnionType: "union ", dwarf.TagEnumerationType: "enum "}

// Type finds one of the program's types, by a name such as "cell" or "struct cell".
func (n *Names) Type(name string) (types.Type, bool) {
	declared := slices.Concat(n.unit.Get("retainedTypes").Items(), n.unit.Get("enums").Items())
	found := n.nearest(declared, func(node *llvm.Node) bool {
		return keywords[tagOf(node)]+nameOf(node) == name && !isPoCLs(fileOf(node))
	})
	if found == nil {
		return nil, false
	}
	return n.program.typeOf(found), true
}
