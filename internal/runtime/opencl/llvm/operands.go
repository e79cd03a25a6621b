package llvm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Operand is a value that an instruction uses, or a function's parameter.
type Operand struct {
	Type  *Type
	Value string
	// Attributes are the words between the two.
	Attributes string
	// Label is the block that it comes from in a phi.
	Label string

	at int // where the value is in the instruction's text
}

func (o Operand) String() string { return o.Type.Text + " " + o.Value }

// IntegerConstant gives a word.
func IntegerConstant(value int) Operand {
	return Operand{Type: IntegerOf(64), Value: strconv.Itoa(value)}
}

// IsLocal tells a function's own value from a constant.
func (o Operand) IsLocal() bool { return strings.HasPrefix(o.Value, "%") }

// Int gives a constant integer.
func (o Operand) Int() (int, bool) {
	number, err := strconv.Atoi(o.Value)
	return number, err == nil
}

// Operation is an instruction, taken apart.
type Operation struct {
	*Instruction
	// Type is the result's.
	Type *Type
	// Subject is what an alloca holds, or what a getelementptr counts in.
	Subject  *Type
	Operands []Operand
	// Flags are the words before the first type, such as nsw and volatile.
	Flags []string
}

// Has reports whether it has a flag.
func (o *Operation) Has(flag string) bool { return slices.Contains(o.Flags, flag) }

// With gives the instruction's text with other values for some operands, by their indexes.
func (o *Operation) With(values map[int]string) string {
	text := o.Text
	for i, operand := range slices.Backward(o.Operands) {
		if value, ok := values[i]; ok {
			text = text[:operand.at] + value + text[operand.at+len(operand.Value):]
		}
	}
	return text
}

var (
	valueStart = regexp.MustCompile(`^([-%@<{\[\d]|c"|(true|false|null|undef|poison|zeroinitializer|splat)\b|[a-z ]+ \()`)
	namedValue = regexp.MustCompile(`^(?:[%@]` + name + `|-?\d[\w.+-]*)`)
	attribute  = regexp.MustCompile(`^(align \d+|\w+)`)
	operator   = regexp.MustCompile(`^(getelementptr|ptrtoint|inttoptr|bitcast|addrspacecast|trunc|[sz]ext|select|add|sub|mul|shl|[la]shr|and|x?or|icmp|splat) `)
)

// cutWord takes off a flag or an attribute, with what it has in brackets.
func cutWord(text string) (word, rest string) {
	end := max(len(attribute.FindString(text)), 1)
	if strings.HasPrefix(text[end:], "(") {
		end = min(Closing(text, end)+1, len(text))
	}
	return text[:end], strings.TrimLeft(text[end:], " ")
}

func beginsValue(text string) bool {
	start := valueStart.FindString(text)
	return start != "" && (!strings.HasSuffix(start, "(") || operator.MatchString(text))
}

// ParseOperand reads a type and a value. The type may be left out, if one is implied.
func (m *Module) ParseOperand(text string, implied *Type) Operand {
	t, rest := implied, text
	if t == nil {
		t, rest = m.CutType(text)
	}
	if t == nil {
		return Operand{Type: IntegerOf(32), Value: text} // an index into an aggregate
	}
	attributes := rest
	for rest != "" && !beginsValue(rest) {
		_, rest = cutWord(rest)
	}
	operand := Operand{Type: t, Value: rest, Attributes: attributes[:len(attributes)-len(rest)], at: len(text) - len(rest)}
	if named := namedValue.FindString(rest); named != "" { // an atomic's ordering may follow
		operand.Value = named
	}
	return operand
}

// Pointee gives the type in an attribute such as byval, or nil.
func (m *Module) Pointee(operand Operand, attribute string) *Type {
	_, inside, ok := strings.Cut(operand.Attributes, attribute+"(")
	if !ok {
		return nil
	}
	t, _ := m.CutType(inside[:Closing("("+inside, 0)-1])
	return t
}

var (
	conversions = []string{"trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp", "ptrtoint", "inttoptr", "bitcast", "addrspacecast"}
	ofOneType   = []string{
		"add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
		"fadd", "fsub", "fmul", "fdiv", "frem", "icmp", "fcmp",
	}
)

// Operation takes an instruction apart. One that it does not know has no operands.
func (m *Module) Operation(instruction *Instruction) *Operation {
	o := &Operation{Instruction: instruction, Type: &Type{Text: "void"}}
	rest := instruction.Text[len(instruction.Result):]
	rest = strings.TrimLeft(rest[strings.Index(rest, instruction.Opcode)+len(instruction.Opcode):], " ")
	if instruction.IsDebugRecord() {
		return o
	}
	first, after := m.CutType(rest)
	for ; first == nil && rest != ""; first, after = m.CutType(rest) {
		var flag string
		flag, rest = cutWord(rest)
		o.Flags = append(o.Flags, flag)
	}
	if first == nil {
		return o
	}
	switch {
	case o.Opcode == "call":
		o.Type = first
		if callee := o.Callee(); callee != "" {
			open := strings.Index(o.Text, callee+"(") + len(callee)
			m.readOperands(o, open+1, Closing(o.Text, open))
		}
	case o.Opcode == "phi":
		o.Type = first
		for _, pair := range Split(after) {
			if parts := Split(strings.TrimSuffix(strings.TrimPrefix(pair, "["), "]")); len(parts) == 2 {
				o.Operands = append(o.Operands, Operand{Type: first, Value: parts[0], Label: parts[1]})
			}
		}
	case o.Opcode == "alloca":
		o.Subject = first
		o.Type, _ = m.CutType("ptr")
	case o.Opcode == "load" || o.Opcode == "getelementptr":
		m.readOperands(o, len(o.Text)-len(after)+1, len(o.Text))
		if o.Type = first; o.Opcode != "load" {
			o.Subject, o.Type = first, o.Operands[0].Type
		}
	case slices.Contains(conversions, o.Opcode):
		to := strings.LastIndex(o.Text, " to ")
		m.readOperands(o, len(o.Text)-len(rest), to)
		o.Type, _ = m.CutType(o.Text[to+len(" to "):])
	case o.Opcode == "switch":
		m.readOperands(o, len(o.Text)-len(rest), strings.Index(o.Text, ", label"))
	default:
		m.readOperands(o, len(o.Text)-len(rest), len(o.Text))
		o.Type = o.resultType()
	}
	return o
}

func (m *Module) readOperands(o *Operation, start, end int) {
	for _, part := range Split(o.Text[start:end]) {
		start += strings.Index(o.Text[start:], part)
		if part[0] == '!' || strings.HasPrefix(part, "align ") {
			return
		}
		var implied *Type
		if len(o.Operands) == 1 && slices.Contains(ofOneType, o.Opcode) {
			implied = o.Operands[0].Type
		}
		operand := m.ParseOperand(part, implied)
		operand.at += start
		o.Operands = append(o.Operands, operand)
		start += len(part)
	}
}

// resultType is for the instructions that do not spell it.
func (o *Operation) resultType() *Type {
	if o.Result == "" {
		return o.Type
	}
	first := o.Operands[0].Type
	switch o.Opcode {
	case "icmp", "fcmp":
		if first.Kind == Vector {
			return VectorOf(first.Count, IntegerOf(1))
		}
		return IntegerOf(1)
	case "select", "atomicrmw":
		return o.Operands[1].Type
	case "cmpxchg":
		old := o.Operands[1].Type
		return &Type{Kind: Struct, Text: "{ " + old.Text + ", i1 }", Members: []*Type{old, IntegerOf(1)}}
	case "extractelement":
		return first.Element
	case "shufflevector":
		return VectorOf(o.Operands[2].Type.Count, first.Element)
	case "extractvalue":
		for _, index := range o.Operands[1:] {
			if i, _ := index.Int(); first.Kind == Struct {
				first = first.Members[i]
			} else {
				first = first.Element
			}
		}
	}
	return first
}

// Mask gives the lane that a shufflevector takes for each of its own, or -1 where it takes none.
func (o *Operation) Mask() []int {
	written := o.Operands[2].Value
	mask := make([]int, o.Type.Count)
	lanes := Split(strings.Trim(strings.TrimPrefix(written, "splat "), "<>()"))
	for i := 0; i < len(mask) && written != "zeroinitializer"; i++ {
		lane, err := strconv.Atoi(strings.TrimPrefix(lanes[i%len(lanes)], "i32 "))
		if mask[i] = lane; err != nil {
			mask[i] = -1
		}
	}
	return mask
}
