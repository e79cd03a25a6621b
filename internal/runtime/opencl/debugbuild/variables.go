package debugbuild

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

var (
	// LLVM 19 has records in place of calls.
	declaration = regexp.MustCompile(`^(?:#dbg_declare\(|call void @llvm\.dbg\.declare\(metadata )ptr (%.+?), (?:metadata )?(!\d+), (?:metadata )?!DIExpression\((.*?)\)(?:, |\), !dbg )(!\d+)`)
	alignment   = regexp.MustCompile(`\balign (\d+)`)
	globalKind  = regexp.MustCompile(` (constant|global) `)
)

func isByValue(parameter string) bool { return strings.Contains(parameter, " byval(") }

// alignmentIn is at least that of UnsetPattern.
func alignmentIn(text string) uint64 {
	align := uint64(4)
	if stated := alignment.FindAllStringSubmatch(text, -1); stated != nil {
		align, _ = strconv.ParseUint(stated[len(stated)-1][1], 10, 64)
	}
	return max(align, 4)
}

func (p *Program) newVariable(node *llvm.Node, storage string) *Variable {
	return &Variable{
		Name: nameOf(node), Type: p.typeOf(node.Get("type")), Parameter: int(node.Int("arg")), IsArray: isArray(node.Get("type")),
		line: int(node.Int("line")), scope: node.Get("scope"), typeNode: node.Get("type"), Storage: storage, Size: sizeOf(node.Get("type")),
	}
}

// pointerOperand gives the address that a load or a store uses, or where memcpy and memset write.
func pointerOperand(instruction *llvm.Instruction) string {
	operand := ""
	switch callee := instruction.Callee(); {
	case instruction.Opcode == "load" || instruction.Opcode == "store":
		operand = llvm.Split(instruction.Text)[1]
	case strings.HasPrefix(callee, "@llvm.memcpy.") || strings.HasPrefix(callee, "@llvm.memset."):
		_, arguments, _ := strings.Cut(instruction.Text, callee+"(")
		operand = llvm.Split(arguments)[0]
	}
	return operand[strings.LastIndex(operand, " ")+1:]
}

func (k *Kernel) findVariables(function *Function) {
	definitions := map[string]string{} // of the allocas and the arguments
	parameters, _, _ := function.Code.Parameters()
	for _, parameter := range parameters {
		definitions[parameter[strings.LastIndex(parameter, " ")+1:]] = parameter
	}
	uses := map[string][]*llvm.Instruction{}
	var declarations []*llvm.Instruction
	for _, block := range function.Blocks {
		for _, instruction := range block.Instructions {
			switch {
			case instruction.Opcode == "alloca":
				definitions[instruction.Result] = instruction.Text
			case instruction.IsDebugRecord():
				declarations = append(declarations, instruction)
			case !instruction.IsLifetimeMarker():
				for _, value := range llvm.LocalName.FindAllString(instruction.Text, -1) {
					uses[value] = append(uses[value], instruction)
				}
			}
		}
	}
	for _, instruction := range declarations {
		parts := declaration.FindStringSubmatch(instruction.Text)
		if parts == nil || definitions[parts[1]] == "" {
			continue
		}
		storage, definition := parts[1], definitions[parts[1]]
		variable := k.program.newVariable(k.program.module.Node(parts[2]), storage)
		variable.Declaration, variable.align = instruction, alignmentIn(definition)
		variable.isArgument = !strings.Contains(definition, " = alloca ")
		variable.IsByValue = isByValue(definition)
		// A structure that is returned is built where the caller wants it.
		if variable.IsIndirect = parts[3] != "" || variable.isArgument && !variable.IsByValue; variable.IsIndirect {
			variable.Size, variable.align = 8, 8
		}
		if variable.Parameter == 0 {
			k.program.classify(variable, uses[storage], k.program.module.Node(parts[4]))
		}
		if variable.Size > 0 && variable.Name != "" {
			function.Variables = append(function.Variables, variable)
		}
	}
}

// classify works out a variable's Assignment. Clang gives an initialiser the location of the declaration.
func (p *Program) classify(variable *Variable, uses []*llvm.Instruction, declaredAt *llvm.Node) {
	variable.Assignment = Whole
	if variable.IsIndirect {
		variable.Assignment = Unseen
		return
	}
	for _, use := range uses {
		isDirect := pointerOperand(use) == variable.Storage
		if isDirect && use.Opcode != "load" && use.Order > variable.Declaration.Order && p.module.DebugOf(use.Text) == declaredAt {
			variable.Assignment, variable.initialiser = Initialised, use
			return
		}
		if !isDirect || use.Opcode == "call" {
			variable.Assignment = Unseen
		}
	}
}

// findStatics takes the globals that the kernel uses, and the program's constants.
func (k *Kernel) findStatics(used map[string]bool) (err error) {
	if used["@_pocl_gvar_buffer"] {
		err = ErrGlobalVariables
	}
	for _, global := range k.program.module.Globals {
		node := k.program.module.DebugOf(global.Text).Get("var")
		if nameOf(node) == "" || isPoCLs(fileOf(node)) {
			continue
		}
		variable := k.program.newVariable(node, global.Name)
		variable.IsGlobal, variable.align = variable.scope.Kind == "DICompileUnit", alignmentIn(global.Text)
		isOurs := slices.ContainsFunc(k.Functions, func(function *Function) bool { return function.subprogram == variable.scope })
		switch {
		case !variable.IsGlobal && !isOurs && !used[global.Name]:
			continue
		case globalKind.FindStringSubmatch(global.Text)[1] == "constant":
			variable.Space = Constant
		case !variable.IsGlobal && (strings.Contains(global.Text, " undef,") || strings.Contains(global.Text, " poison,")):
			variable.Space = Local
		case used[global.Name]:
			return ErrGlobalVariables
		default:
			continue
		}
		k.Statics = append(k.Statics, variable)
	}
	return err
}

func roundUp(size, unit uint64) uint64 { return (size + unit - 1) / unit * unit }

// place gives each variable an offset, the most aligned first so that little is wasted.
func place(variables []*Variable, start uint64) (end, align uint64) {
	end, align = start, 8
	for _, variable := range slices.SortedStableFunc(slices.Values(variables), func(a, b *Variable) int { return cmp.Compare(b.align, a.align) }) {
		variable.Offset = roundUp(end, variable.align)
		end, align = variable.Offset+roundUp(variable.Size, 4), max(align, variable.align)
	}
	return end, align
}

// LayOut gives each variable its place.
func (k *Kernel) LayOut() {
	next := uint64(flagsStart)
	for _, helper := range k.Functions[1:] {
		helper.CallerOffset, next = next, next+4
	}
	var private []*Variable
	for _, function := range k.Functions {
		private = append(private, function.Variables...)
	}
	for _, variable := range private {
		if variable.Parameter == 0 {
			variable.StateOffset, next = next, next+1
		}
	}
	k.flagsEnd = roundUp(next, 8)
	end, align := place(private, k.flagsEnd)
	k.ItemSize = roundUp(end, align)
	end, _ = place(k.staticsIn(Local), headerSize)
	k.FixedSize = roundUp(end, align)
}

func (k *Kernel) staticsIn(space Space) []*Variable {
	return slices.DeleteFunc(slices.Clone(k.Statics), func(variable *Variable) bool { return variable.Space != space })
}
