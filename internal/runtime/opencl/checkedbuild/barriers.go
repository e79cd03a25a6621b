package checkedbuild

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/layer"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

func isBarrier(name string) bool { return name == "barrier" || name == "work_group_barrier" }

func (e *editor) barrier() {
	e.emitf("call void %s(i64 %s, i64 %s)", e.support.layer("arrive"), e.where(), e.widen(e.operation.Operands[0], "zext"))
	e.lines = &e.edit.After
	e.emitf("call void %s(i64 %s)", e.support.layer("depart"), e.where())
}

// gathers reports whether all of a group's work-items must come to an instruction, if one does.
func (b *Build) gathers(instruction *llvm.Instruction, callers []*debugbuild.Function) bool {
	if instruction.Opcode != "call" {
		return false
	}
	callee := b.kernel.FunctionCalledBy(instruction)
	if callee == nil {
		name := signatureOf(instruction).Name
		return isBarrier(name) || name == "wait_group_events" || strings.HasPrefix(name, "work_group_")
	}
	return !slices.Contains(callers, callee) && slices.ContainsFunc(callee.Blocks, func(block *llvm.Block) bool {
		return b.firstBarrier(block, append(callers, callee)) != nil
	})
}

func (b *Build) firstBarrier(block *llvm.Block, callers []*debugbuild.Function) *llvm.Instruction {
	at := slices.IndexFunc(block.Instructions, func(instruction *llvm.Instruction) bool { return b.gathers(instruction, callers) })
	if at < 0 {
		return nil
	}
	return block.Instructions[at]
}

// fork is a branch after which more than one barrier, or a barrier and the end, can come next.
type fork struct {
	// barrier is one that only the successor at index leads to. There may be none.
	barrier *llvm.Instruction
	index   int
}

func (e *editor) forkAt(block *llvm.Block) (fork, bool) {
	if e.forks == nil {
		e.forks = e.findForks()
	}
	found, ok := e.forks[block]
	return found, ok
}

func (e *editor) findForks() map[*llvm.Block]fork {
	forks, barriers := map[*llvm.Block]fork{}, map[*llvm.Block]*llvm.Instruction{}
	for _, block := range e.function.Blocks {
		if barrier := e.firstBarrier(block, nil); barrier != nil {
			barriers[block] = barrier
		}
	}
	for _, block := range e.function.Blocks {
		if len(barriers) == 0 || len(block.Successors) < 2 || len(nextBarriers(block.Successors, barriers)) < 2 {
			continue
		}
		forks[block] = fork{}
		for i, successor := range slices.Backward(block.Successors) { // so that the first has the last word
			others := nextBarriers(slices.Delete(slices.Clone(block.Successors), i, i+1), barriers)
			for _, barrier := range slices.Backward(nextBarriers([]*llvm.Block{successor}, barriers)) {
				if barrier != nil && !slices.Contains(others, barrier) {
					forks[block] = fork{barrier, i}
				}
			}
		}
	}
	return forks
}

// nextBarriers gives those that can come first from some blocks on, with nil for the function's end.
func nextBarriers(from []*llvm.Block, barriers map[*llvm.Block]*llvm.Instruction) (next []*llvm.Instruction) {
	seen := map[*llvm.Block]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		switch block := queue[0]; {
		case seen[block]:
		case barriers[block] == nil && len(block.Successors) > 0:
			queue = append(queue, block.Successors...)
		case !slices.Contains(next, barriers[block]):
			next = append(next, barriers[block])
		}
		seen[queue[0]] = true
	}
	return next
}

func blockNumber(block *llvm.Block) int { return block.Instructions[0].Order }

var switchCase = regexp.MustCompile(`\bi\d+ (-?\d+), label`)

// branch tells the layer where the work-item means to go from a fork: see barriers.c.
func (e *editor) branch(block *llvm.Block) {
	condition := e.operation.Operands[0]
	e.use(layer.Decides, condition)
	fork, isFork := e.forkAt(block)
	if !isFork {
		return
	}
	var intended, blame string
	if e.operation.Opcode == "br" {
		intended = e.valuef("select %s, i64 %d, i64 %d", condition, blockNumber(block.Successors[0]), blockNumber(block.Successors[1]))
	} else {
		intended = llvm.IntegerConstant(blockNumber(block.Successors[0])).Value
		_, cases, _ := strings.Cut(e.operation.Text, "[")
		for i, label := range switchCase.FindAllStringSubmatch(cases, -1) {
			isChosen := e.valuef("icmp eq %s, %s", condition, label[1])
			intended = e.valuef("select i1 %s, i64 %d, i64 %s", isChosen, blockNumber(block.Successors[i+1]), intended)
		}
	}
	if blame = "0"; fork.barrier != nil {
		isHeaded := e.valuef("icmp eq i64 %s, %d", intended, blockNumber(block.Successors[fork.index]))
		blame = e.valuef("select i1 %s, i64 %d, i64 0", isHeaded, e.addCheckpoint(checkpoint{instruction: e.operation.Instruction, shownAt: fork.barrier}))
	}
	given := e.valuef("call i64 %s(i64 %s, i64 %s, i64 %s, i64 %s)", e.support.layer("branch"), e.where(), intended, blame, e.widen(condition, "zext"))
	e.edit.Text = e.operation.With(map[int]string{0: e.resizeBits(given, condition.Type)})
}

func (e *editor) resizeBits(word string, t *llvm.Type) string {
	if t.Bits == 64 {
		return word
	}
	return e.valuef("trunc i64 %s to %s", word, t)
}

// enterBlock tells it where the work-item finds itself.
func (e *editor) enterBlock(block *llvm.Block) {
	for _, predecessor := range block.Predecessors {
		if _, isFork := e.forkAt(predecessor); isFork {
			e.emitf("call void %s(i64 %s)", e.support.layer("block"), e.whereAt(blockNumber(block)))
			return
		}
	}
}
