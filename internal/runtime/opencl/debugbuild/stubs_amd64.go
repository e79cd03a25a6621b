package debugbuild

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

// Each site but a mark has a stub: a NOP as long as a jump, and a return. The kernel calls it only if its
// bytes have changed, so a trap on the return or a jump over the NOP works as it would in any other code,
// and otherwise costs one comparison. PoCL 5 and 6 cannot compile assembly or a call through a pointer, so a stub is
// data in a section of code, under a name that is also declared as a function.
//
// A stub is called with the work-item's record, the group's area, and the three local ids.
const (
	stubCode = "\x0f\x1f\x44\x00\x00\xc3\xcc\xcc"
	// After the code come a signature and the site's number, by which it is found in the library.
	stubSignature = "site"
	stubSize      = len(stubCode) + len(stubSignature) + 4
	// TrapOffset is where in a stub its return is.
	TrapOffset = 5
)

func probeName(site *Site) string { return fmt.Sprintf("dap.probe.%d", site.Number) }

const notePosition = "store volatile i64 %position, ptr %area"

func (k *Kernel) addSites(module *llvm.Module) {
	for _, site := range k.Sites {
		probe := &llvm.Function{
			Header: fmt.Sprintf("define internal void @%s(ptr %%record, ptr %%area, i64 %%item) alwaysinline nounwind {", probeName(site)),
			Body:   []string{fmt.Sprintf("%%position = or i64 %%item, %d", site.Number)},
		}
		if !k.IsEnd(site) { // nothing can happen there but a stop
			probe.Body = append(probe.Body, notePosition)
		}
		if site.Kind != Mark {
			probe.Body = append(probe.Body, k.addStub(module, site))
		}
		probe.Body = append(probe.Body, "ret void")
		module.Functions = append(module.Functions, probe)
	}
}

// addStub gives the code that calls it.
func (k *Kernel) addStub(module *llvm.Module, site *Site) string {
	function := fmt.Sprintf("@dap_numba_site_%d", site.Number)
	data := fmt.Sprintf(`@"\01%s"`, function[1:]) // LLVM takes the first byte to mean "this very name"
	words := []string{
		fmt.Sprint("i64 ", int64(binary.LittleEndian.Uint64([]byte(stubCode)))),
		fmt.Sprint("i64 ", int64(site.Number)<<32|int64(binary.LittleEndian.Uint32([]byte(stubSignature)))),
	}
	// The first also says how far away each constant is, which keeps the optimiser from dropping any.
	if site == k.Functions[0].First {
		for _, constant := range k.staticsIn(Constant) {
			words = append(words, fmt.Sprintf("i64 sub (i64 ptrtoint (ptr %s to i64), i64 ptrtoint (ptr %s to i64))", constant.Storage, data))
		}
	}
	module.Globals = append(module.Globals, llvm.Global{
		Name: data,
		Text: fmt.Sprintf(`%s = hidden constant [%d x i64] [%s], section ".text.sites", align 16`, data, len(words), strings.Join(words, ", ")),
	})
	module.Declarations = append(module.Declarations, fmt.Sprintf("declare hidden void %s(ptr, ptr, i64, i64, i64) nounwind", function))
	beforeCall := ""
	if k.IsEnd(site) {
		beforeCall = notePosition
	}
	return fmt.Sprintf(`%%code = load volatile i64, ptr %s
%%is_untouched = icmp eq %s, %%code
br i1 %%is_untouched, label %%done, label %%call, !prof !{!"branch_weights", i32 1000, i32 1}
call:
%s
%%x = load i64, ptr @_local_id_x
%%y = load i64, ptr @_local_id_y
%%z = load i64, ptr @_local_id_z
call void %s(ptr %%record, ptr %%area, i64 %%x, i64 %%y, i64 %%z)
br label %%done
done:`, data, words[0], beforeCall, function)
}
