package debugbuild

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

// Text gives the debug build in LLVM's form.
func (k *Kernel) Text() string {
	plain := k.program.module
	module := *plain
	module.Globals, module.Functions = k.keptGlobals(), nil
	for _, code := range plain.Functions {
		if !k.program.isOwn(code) {
			module.Functions = append(module.Functions, code)
		}
	}
	for _, function := range k.Functions {
		module.Functions = append(module.Functions, k.instrument(function))
	}
	module.Declarations = slices.Clone(plain.Declarations)
	k.addSites(&module)
	declareSupport(&module, k.Additions.Declarations)
	module.Trailer = slices.Concat(k.Additions.Definitions, module.Trailer)
	return module.String()
}

var exportedConstant = regexp.MustCompile(`^(@\S+) = (dso_local )?constant `)

// keptGlobals leaves out the __local variables, for which PoCL would add parameters.
func (k *Kernel) keptGlobals() (kept []llvm.Global) {
	for _, global := range k.program.module.Globals {
		scope := k.program.module.DebugOf(global.Text).Get("var").Get("scope")
		if scope != nil && scope.Kind != "DICompileUnit" && globalKind.FindStringSubmatch(global.Text)[1] == "global" {
			continue
		}
		global.Text = exportedConstant.ReplaceAllString(global.Text, "$1 = internal constant ")
		kept = append(kept, global)
	}
	return kept
}

// declareSupport adds what the new code uses, unless the program has it.
func declareSupport(module *llvm.Module, added []string) {
	// The area is the same throughout a call of the work-group function, so it is asked for once.
	for _, declaration := range append([]string{
		"declare ptr @dap_numba_area() nounwind readnone speculatable willreturn",
		"declare ptr @wmemset(ptr, i32, i64)",
		"declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)",
	}, added...) {
		name := llvm.GlobalName.FindString(declaration)
		if !slices.ContainsFunc(module.Declarations, func(other string) bool { return strings.Contains(other, name+"(") }) {
			module.Declarations = append(module.Declarations, declaration)
		}
	}
	// PoCL gives these their values.
	for _, name := range []string{"@_local_id_x", "@_local_id_y", "@_local_id_z", "@_local_size_x", "@_local_size_y"} {
		if !slices.ContainsFunc(module.Globals, func(global llvm.Global) bool { return global.Name == name }) {
			module.Globals = append(module.Globals, llvm.Global{Name: name, Text: name + " = external global i64"})
		}
	}
}

// rewriter makes one function's new text.
type rewriter struct {
	*Kernel
	function  *Function
	byStorage map[string]*Variable
	sites     map[*llvm.Instruction][]*Site
	hoister   *llvm.Hoister
	lines     []string
}

func (r *rewriter) emitf(format string, args ...any) {
	r.lines = append(r.lines, "  "+fmt.Sprintf(format, args...))
}

// inRecord gives the address of a part of the work-item's record.
func (r *rewriter) inRecord(offset uint64) string {
	address := fmt.Sprintf("%%dap.at.%d", len(r.lines))
	r.emitf("%s = getelementptr i8, ptr %%dap.record, i64 %d", address, offset)
	return address
}

func (k *Kernel) instrument(function *Function) *llvm.Function {
	r := &rewriter{Kernel: k, function: function, byStorage: map[string]*Variable{}, sites: map[*llvm.Instruction][]*Site{}}
	for _, variable := range function.Variables {
		r.byStorage[variable.Storage] = variable
	}
	for _, site := range function.Sites {
		r.sites[site.instruction] = append(r.sites[site.instruction], site)
	}
	hoister := &llvm.Hoister{Values: map[string]string{}}
	for i, variable := range k.staticsIn(Local) {
		value := fmt.Sprintf("%slocal.%d", llvm.HoistedPrefix, i)
		hoister.Values[variable.Storage] = value
		hoister.Instructions = append(hoister.Instructions, fmt.Sprintf("%s = getelementptr i8, ptr %%dap.area, i64 %d", value, variable.Offset))
	}
	r.hoister = hoister
	prologueEnd := 0
	for i, block := range function.Blocks {
		r.lines = append(r.lines, block.Label+":")
		if i == 0 {
			r.prologue()
			prologueEnd = len(r.lines)
		}
		for _, instruction := range block.Instructions {
			r.rewrite(instruction)
		}
	}
	return &llvm.Function{Name: function.Code.Name, Header: r.header(), Body: slices.Insert(r.lines, prologueEnd, hoister.Instructions...)}
}

// givenName is that of a structure that is passed by value, before it is copied to the record.
func givenName(variable *Variable) string { return fmt.Sprintf("%%dap.given.%d", variable.Offset) }

func (r *rewriter) header() string {
	parameters, start, end := r.function.Code.Parameters()
	for i, parameter := range parameters {
		// With noalias, a store might be put off until after a stop.
		parameters[i] = strings.Replace(parameter, " noalias ", " ", 1)
		name := parameter[strings.LastIndex(parameter, " ")+1:]
		if variable := r.byStorage[name]; variable != nil && variable.IsByValue {
			parameters[i] = strings.TrimSuffix(parameters[i], name) + givenName(variable)
		}
	}
	return r.function.Code.Header[:start] + strings.Join(parameters, ", ") + r.function.Code.Header[end:]
}

func (r *rewriter) prologue() {
	r.emitf("%%dap.area = call ptr @dap_numba_area()")
	for _, name := range []string{"id_x", "id_y", "id_z", "size_x", "size_y"} {
		r.emitf("%%dap.%s = load i64, ptr @_local_%[1]s", name)
	}
	r.emitf("%%dap.rows = mul i64 %%dap.id_z, %%dap.size_y")
	r.emitf("%%dap.row = add i64 %%dap.rows, %%dap.id_y")
	r.emitf("%%dap.items = mul i64 %%dap.row, %%dap.size_x")
	r.emitf("%%dap.item = add i64 %%dap.items, %%dap.id_x")
	r.emitf("%%dap.position = shl i64 %%dap.item, 32")
	r.emitf("%%dap.skipped = mul i64 %%dap.item, %d", r.ItemSize)
	r.emitf("%%dap.offset = add i64 %%dap.skipped, %d", r.FixedSize)
	r.emitf("%%dap.record = getelementptr i8, ptr %%dap.area, i64 %%dap.offset")
	if r.function == r.Functions[0] {
		r.emitf("%%dap.serial.at = getelementptr i8, ptr %%dap.area, i64 %d", SerialOffset)
		r.emitf("%%dap.serial = load i64, ptr %%dap.serial.at")
		// A debug build's speed is set by its stores, so the flags are cleared by the same one.
		words := fmt.Sprintf("<%d x i64>", r.flagsEnd/8)
		r.emitf("%%dap.start = insertelement %s zeroinitializer, i64 %%dap.serial, i32 0", words)
		r.emitf("store %s %%dap.start, ptr %%dap.record, align 8", words)
	}
	for _, variable := range r.function.Variables {
		switch {
		case variable.IsByValue:
			r.emitf("%s = getelementptr i8, ptr %%dap.record, i64 %d", variable.Storage, variable.Offset)
			r.emitf("call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %s, i64 %d, i1 false)", variable.Storage, givenName(variable), variable.Size)
		case variable.isArgument:
			r.emitf("store ptr %s, ptr %s", variable.Storage, r.inRecord(variable.Offset))
		}
	}
}

func (r *rewriter) rewrite(instruction *llvm.Instruction) {
	edit := r.Additions.Edits[instruction]
	text := r.hoister.Rewrite(cmp.Or(edit.Text, instruction.Text))
	var returned *Site
	for _, site := range r.sites[instruction] {
		if site.Kind == ReturnSite {
			returned = site
		} else {
			r.pass(site)
		}
	}
	r.add(edit.Before)
	switch moved := r.byStorage[instruction.Result]; {
	case moved != nil:
		r.emitf("%s = getelementptr i8, ptr %%dap.record, i64 %d", moved.Storage, moved.Offset)
	case instruction.IsDebugRecord():
		r.declare(instruction)
	case instruction.IsLifetimeMarker() && r.byStorage[llvm.LocalName.FindString(text)] != nil:
	case returned != nil:
		r.emitf("store i32 %d, ptr %s", returned.Number, r.inRecord(r.FunctionCalledBy(instruction).CallerOffset))
		r.emitf("%s", strings.ReplaceAll(text, " noalias ", " "))
		r.pass(returned)
	default:
		r.emitf("%s", text)
	}
	if written := r.byStorage[pointerOperand(instruction)]; written != nil && instruction.Opcode != "load" {
		if written.initialiser == instruction || written.Assignment == Whole {
			r.setState(written, Set)
		}
	}
	r.add(edit.After)
}

func (r *rewriter) add(lines []string) {
	for _, line := range lines {
		r.emitf("%s", r.hoister.Rewrite(line))
	}
}

func (r *rewriter) pass(site *Site) {
	r.emitf("call void @%s(ptr %%dap.record, ptr %%dap.area, i64 %%dap.position)", probeName(site))
}

func (r *rewriter) setState(variable *Variable, state State) {
	r.emitf("store i8 %d, ptr %s", state, r.inRecord(variable.StateOffset))
}

// declare fills a variable that has no initialiser.
func (r *rewriter) declare(instruction *llvm.Instruction) {
	i := slices.IndexFunc(r.function.Variables, func(variable *Variable) bool { return variable.Declaration == instruction })
	if i < 0 || r.function.Variables[i].Assignment == Initialised {
		return
	}
	variable := r.function.Variables[i]
	const mostStores = 16
	switch words := roundUp(variable.Size, 4) / 4; {
	case variable.IsIndirect:
	case words > mostStores:
		r.emitf("%%dap.filled.%d = call ptr @wmemset(ptr %s, i32 %d, i64 %d)", len(r.lines), variable.Storage, UnsetPattern, words)
	default:
		for word := range words {
			r.emitf("store i32 %d, ptr %s", UnsetPattern, r.inRecord(variable.Offset+4*word))
		}
	}
	if variable.Assignment == Whole {
		r.setState(variable, Unset)
	} else {
		r.setState(variable, Filled)
	}
}
