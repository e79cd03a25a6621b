package checkedbuild

import (
	"fmt"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

// support collects the functions that the new code calls. Each method gives one's name.
//
// A test that is mostly false goes in a function of ours, to be inlined, so that the program's blocks keep their labels.
type support struct {
	declarations, definitions map[string]bool
}

func newSupport() support { return support{map[string]bool{}, map[string]bool{}} }

func (s support) declare(signature string) string {
	s.declarations["declare "+signature+" nounwind"] = true
	return llvm.GlobalName.FindString(signature)
}

var layerFunctions = map[string]string{
	"access":      "ptr %s(i64, ptr, i64, i64, i64, ptr)",
	"arrive":      "void %s(i64, i64)",
	"block":       "void %s(i64)",
	"branch":      "i64 %s(i64, i64, i64, i64)",
	"constant":    "void %s(i64, ptr, i64)",
	"copy":        "i64 %s(i64, ptr, i64, ptr, i64, i64)",
	"depart":      "void %s(i64)",
	"group_copy":  "i64 %s(i64, ptr, i64, ptr, i64, i64, i64, i64, i64)",
	"mark":        "void %s(i64, ptr, i64, i64, i64)",
	"miscomputed": "void %s(i64, i64, i64, i64)",
	"use":         "i64 %s(i64, i64, i64)",
	"wait":        "void %s(i64)",
	"wrong_index": "void %s(i64, i64)",
}

func (s support) layer(name string) string {
	return s.declare(fmt.Sprintf(layerFunctions[name], "@dap_numba_"+name))
}

// seldom defines a function that does some work if a test sets %rare.
func (s support) seldom(signature, test, work, otherwise string) string {
	s.definitions[fmt.Sprintf(`define internal %s alwaysinline nounwind {
%s
br i1 %%rare, label %%work, label %%otherwise, !prof !{!"branch_weights", i32 1, i32 1000}
work:
%s
otherwise:
%s
}`, signature, test, work, otherwise)] = true
	return llvm.GlobalName.FindString(signature)
}

// use takes a shadow of some size, and gives 0 if it is set.
func (s support) use(size int) string {
	t := integerOf(size)
	highest := s.declare(fmt.Sprintf("i8 @llvm.vector.reduce.umax.v%di8(<%[1]d x i8>)", size))
	return s.seldom(
		fmt.Sprintf("i8 @dap.use.%s(i64 %%where, %[1]s %%shadow, i64 %%reason)", t),
		fmt.Sprintf("%%flags = and %s %%shadow, %s\n%%rare = icmp ne %[1]s %%flags, 0", t, repeated(unset, size)),
		fmt.Sprintf(`%%bytes = bitcast %s %%shadow to <%d x i8>
%%highest = call i8 %s(<%[2]d x i8> %%bytes)
%%code = zext i8 %%highest to i64
%%given = call i64 %[4]s(i64 %%where, i64 %%code, i64 %%reason)
%%result = trunc i64 %%given to i8
ret i8 %%result`, t, size, highest, s.layer("use")),
		"ret i8 0")
}

func (s support) index() string {
	return s.seldom("void @dap.index(i64 %index, i64 %length)", "%rare = icmp uge i64 %index, %length",
		"call void "+s.layer("wrong_index")+"(i64 %index, i64 %length)\nret void", "ret void")
}

func (s support) miscomputed() string {
	return s.seldom("void @dap.miscomputed(i1 %rare, i64 %where, i64 %check, i64 %left, i64 %right)", "",
		"call void "+s.layer("miscomputed")+"(i64 %where, i64 %check, i64 %left, i64 %right)\nret void", "ret void")
}
