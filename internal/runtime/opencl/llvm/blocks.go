package llvm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Block is a basic block.
type Block struct {
	Label        string
	Instructions []*Instruction
	Successors   []*Block
	Predecessors []*Block
}

// Instruction is one instruction, or one record of debug information.
type Instruction struct {
	// Text is all of it. Result is "" if it has none.
	Text, Result, Opcode string
	// Order is its place in the function's text, which is that of the source.
	Order int
}

var (
	numberedLocal = regexp.MustCompile(`%(\d+)\b`)
	label         = regexp.MustCompile(`^(` + name + `):`)
	successor     = regexp.MustCompile(`label %(` + name + `)`)
	callee        = regexp.MustCompile(`(@` + name + `)\(`)
)

// NameValues gives a name to each value and block that has only a number, so that any can be added or removed.
func (f *Function) NameValues() {
	const named = "%unnamed.$1"
	if !label.MatchString(f.Body[0]) { // the first block takes the number after the parameters'
		f.Body = slices.Insert(f.Body, 0, strconv.Itoa(len(numberedLocal.FindAllString(f.Header, -1)))+":")
	}
	f.Header = numberedLocal.ReplaceAllString(f.Header, named)
	for i, line := range f.Body {
		if '0' <= line[0] && line[0] <= '9' {
			line = "unnamed." + line
		}
		f.Body[i] = numberedLocal.ReplaceAllString(line, named)
	}
}

// Blocks reads the body of a function whose values are named.
func (f *Function) Blocks() (blocks []*Block) {
	byLabel := map[string]*Block{}
	var block *Block
	for order := 0; order < len(f.Body); order++ {
		text := f.Body[order]
		if text[0] != ' ' {
			block = &Block{Label: label.FindStringSubmatch(text)[1]}
			blocks = append(blocks, block)
			byLabel[block.Label] = block
			continue
		}
		instruction := newInstruction(text, order)
		for instruction.Opcode == "switch" && !strings.HasPrefix(f.Body[order], "  ]") {
			order++
			instruction.Text += f.Body[order]
		}
		block.Instructions = append(block.Instructions, instruction)
	}
	for _, block := range blocks {
		terminator := block.Instructions[len(block.Instructions)-1]
		for _, target := range successor.FindAllStringSubmatch(terminator.Text, -1) {
			next := byLabel[target[1]]
			block.Successors = append(block.Successors, next)
			next.Predecessors = append(next.Predecessors, block)
		}
	}
	return blocks
}

func newInstruction(text string, order int) *Instruction {
	instruction := &Instruction{Text: strings.TrimSpace(text), Order: order}
	operation := instruction.Text
	if operation[0] == '%' {
		instruction.Result, operation, _ = strings.Cut(operation, " = ")
	}
	operation = strings.TrimPrefix(operation, "tail ")
	instruction.Opcode = operation[:strings.IndexAny(operation+" ", " (,")]
	return instruction
}

// Callee gives the function that an instruction calls, or "".
func (i *Instruction) Callee() string {
	if i.Opcode != "call" {
		return ""
	}
	if called := callee.FindStringSubmatch(i.Text); called != nil {
		return called[1]
	}
	return ""
}

// IsDebugRecord reports whether it only describes a variable or a label.
func (i *Instruction) IsDebugRecord() bool {
	return strings.HasPrefix(i.Opcode, "#dbg_") || strings.HasPrefix(i.Callee(), "@llvm.dbg.")
}

// IsLifetimeMarker reports whether it only begins or ends the life of an alloca.
func (i *Instruction) IsLifetimeMarker() bool {
	return strings.HasPrefix(i.Callee(), "@llvm.lifetime.")
}

// ReversePostorder lists the blocks that can be reached. Each comes after its predecessors, but for those that close a loop.
func ReversePostorder(entry *Block) (order []*Block) {
	seen := map[*Block]bool{}
	var visit func(*Block)
	visit = func(block *Block) {
		if seen[block] {
			return
		}
		seen[block] = true
		for _, next := range block.Successors {
			visit(next)
		}
		order = append(order, block)
	}
	visit(entry)
	slices.Reverse(order)
	return order
}
