package debugbuild

import (
	"maps"
	"regexp"
	"strings"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

// A statement over several lines goes back and forth between them, and a loop's test and increment share
// a line. So that a breakpoint stops once each time round, a line is begun only where some path has yet to visit it.

type sourceLine struct {
	file string
	line int
}

// progress is what holds at a point in a function.
type progress struct {
	visited map[sourceLine]bool
	// marked is the line that the position has, if that is certain.
	marked sourceLine
}

var (
	jumpStatement    = regexp.MustCompile(`^(break|continue|return|goto)\b`)
	workItemFunction = regexp.MustCompile(`^@_Z\d+(_cl_)?get_`)
)

// lineOf gives the line that an instruction does work for, if any. A closing brace does none.
func (p *Program) lineOf(instruction *llvm.Instruction) (line sourceLine, location *llvm.Node) {
	location = p.module.DebugOf(instruction.Text)
	if location.Int("line") == 0 || instruction.Opcode == "phi" || instruction.IsDebugRecord() || instruction.IsLifetimeMarker() {
		return line, nil
	}
	source := p.sourceAt(location)
	if strings.HasPrefix(source, "}") || strings.HasPrefix(instruction.Text, "br label") && !jumpStatement.MatchString(source) {
		return line, nil
	}
	return sourceLine{fileOf(location.Get("scope")), int(location.Int("line"))}, location
}

func (k *Kernel) findSites(function *Function) {
	before, after := map[*llvm.Block]map[sourceLine]bool{}, map[*llvm.Block]progress{}
	for _, block := range llvm.ReversePostorder(function.Blocks[0]) {
		now := progressInto(block, after)
		before[block] = maps.Clone(now.visited)
		for _, header := range block.Successors {
			// The end of a loop that began on a line, as a for's increment, begins that line again.
			if first := k.program.firstLineOf(block); before[header][first] {
				delete(now.visited, first)
			}
		}
		for _, instruction := range block.Instructions {
			k.visit(function, instruction, &now)
		}
		after[block] = now
	}
}

func (p *Program) firstLineOf(block *llvm.Block) sourceLine {
	for _, instruction := range block.Instructions {
		if line, location := p.lineOf(instruction); location != nil {
			return line
		}
	}
	return sourceLine{}
}

// progressInto keeps what holds on every way into a block. The ways that close a loop are not yet known.
func progressInto(block *llvm.Block, after map[*llvm.Block]progress) progress {
	var now progress
	isCertain := true
	for _, predecessor := range block.Predecessors {
		earlier, isKnown := after[predecessor]
		switch {
		case !isKnown:
			isCertain = false
		case now.visited == nil:
			now = progress{maps.Clone(earlier.visited), earlier.marked}
		default:
			maps.DeleteFunc(now.visited, func(line sourceLine, _ bool) bool { return !earlier.visited[line] })
			isCertain = isCertain && now.marked == earlier.marked
		}
	}
	if now.visited == nil {
		now.visited = map[sourceLine]bool{}
	}
	if !isCertain {
		now.marked = sourceLine{}
	}
	return now
}

func (k *Kernel) visit(function *Function, instruction *llvm.Instruction, now *progress) {
	line, location := k.program.lineOf(instruction)
	add := func(kind SiteKind) {
		site := &Site{
			Number: len(k.Sites) + 1, Kind: kind, Function: function, File: line.file, Line: line.line,
			BeginsLine: !now.visited[line], instruction: instruction, scope: location.Get("scope"),
		}
		k.Sites, function.Sites = append(k.Sites, site), append(function.Sites, site)
		now.visited[line], now.marked = true, line
		if function.First == nil {
			function.First = site
		}
		if line.file == function.File {
			function.EndLine = max(function.EndLine, line.line)
		}
	}
	switch {
	case location == nil:
	case !now.visited[line]:
		add(LineSite)
	case now.marked != line && instruction.Opcode != "br":
		add(Mark)
	}
	switch callee := instruction.Callee(); {
	case instruction.Opcode == "ret":
		location = k.program.module.DebugOf(instruction.Text)
		line = sourceLine{fileOf(location.Get("scope")), int(location.Int("line"))}
		if location != nil && (!now.visited[line] || function == k.Functions[0]) {
			add(EndSite)
		}
	case location != nil && k.FunctionCalledBy(instruction) != nil:
		add(ReturnSite)
	case callee != "" && !strings.HasPrefix(callee, "@llvm.") && !workItemFunction.MatchString(callee):
		now.marked = sourceLine{} // it may be a barrier, at which other work-items take their turn
	}
}
