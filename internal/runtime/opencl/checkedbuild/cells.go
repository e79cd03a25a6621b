package checkedbuild

import (
	"fmt"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
)

// cell holds the shadow of a variable that no pointer can reach, or of what is passed to a function or returned from it.
// Most never change, and so need no code.
type cell struct {
	size   int
	origin int
	// steady is the only shadow that it has been seen to hold, unless it varies.
	steady string
	varies bool
	// place is in the work-item's record.
	place *debugbuild.Variable
}

type cells struct {
	all         []*cell
	byStorage   map[storageKey]*cell
	hasSurprise bool
}

func newCells() cells { return cells{byStorage: map[storageKey]*cell{}} }

func (c *cells) of(key storageKey, size int) *cell {
	if c.byStorage[key] == nil {
		c.byStorage[key] = &cell{size: size}
		c.all = append(c.all, c.byStorage[key])
	}
	return c.byStorage[key]
}

// takeSurprise reports whether a cell has begun to vary since the last call.
func (c *cells) takeSurprise() bool {
	had := c.hasSurprise
	c.hasSurprise = false
	return had
}

func (c *cells) place(function *debugbuild.Function) {
	for i, cell := range c.all {
		if cell.varies {
			cell.place = function.Hide(fmt.Sprintf("%%dap.cell.%d", i), uint64(cell.size), "")
		}
	}
}

func (e *editor) addressOf(cell *cell) string {
	if cell.place == nil { // this pass is only a trial
		return "null"
	}
	return e.inRecord(cell.place)
}

func (e *editor) loadCell(cell *cell, size int) string {
	if cell.varies {
		return e.valuef("load %s, ptr %s, align 1", integerOf(size), e.addressOf(cell))
	}
	if cell.steady == "" {
		cell.steady = set
	}
	return cell.steady
}

func (e *editor) storeCell(cell *cell, size int, shadow string) {
	switch {
	case cell.varies:
		cell.size = max(cell.size, size)
		e.emitf("store %s %s, ptr %s, align 1", integerOf(size), shadow, e.addressOf(cell))
	case isKnown(shadow) && (cell.steady == "" || cell.steady == shadow):
		cell.steady = shadow
	default:
		cell.varies, e.cells.hasSurprise = true, true
	}
}
