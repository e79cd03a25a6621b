package engine

import (
	"fmt"

	"github.com/dap-numba/dap-numba/internal/debugger"
)

// slowPasses is how many traps in vain a condition takes before the user is told: a tenth of a second's worth.
const slowPasses = 200

// notePass follows a trap that was no stop. Where a condition is compiled in full, it traps only when it holds.
func (x *examiner) notePass(breakpoint *debugger.Breakpoint) {
	if breakpoint.Condition == "" || breakpoint.HitCondition != "" || breakpoint.LogMessage != "" {
		return
	}
	if x.stepper.Reason() != "" { // a step needs the trap, whatever the condition
		return
	}
	x.vainTraps[breakpoint]++
	if x.vainTraps[breakpoint] == slowPasses {
		x.host.Notice(fmt.Sprintf("The condition %q is slow: it cannot be decided in compiled code, so each pass halts the program. "+
			"Put a simple test first, such as one of the loop's index.", breakpoint.Condition))
	}
}
