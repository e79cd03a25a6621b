package llvm

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Kind is a family of types.
type Kind int

// The kinds. Void stands for any that has no values in memory, such as a label.
const (
	Void Kind = iota
	Integer
	Float
	Pointer
	Vector
	Array
	Struct
)

// Type is a type, laid out as on a 64-bit processor.
type Type struct {
	Kind Kind
	// Text is how it is written.
	Text string
	// Bits is the width of a scalar.
	Bits int
	// Count and Element are a vector's or an array's.
	Count   int
	Element *Type
	// Members and IsPacked are a structure's.
	Members  []*Type
	IsPacked bool
}

// IntegerOf gives the integer type of a width.
func IntegerOf(bits int) *Type {
	return &Type{Kind: Integer, Text: "i" + strconv.Itoa(bits), Bits: bits}
}

// VectorOf gives a vector type.
func VectorOf(count int, element *Type) *Type {
	return &Type{Kind: Vector, Text: fmt.Sprintf("<%d x %s>", count, element), Count: count, Element: element}
}

func (t *Type) String() string { return t.Text }

// Lanes is 1 for a scalar.
func (t *Type) Lanes() int {
	if t.Kind == Vector {
		return t.Count
	}
	return 1
}

// Lane is the type itself for a scalar.
func (t *Type) Lane() *Type {
	if t.Kind == Vector {
		return t.Element
	}
	return t
}

// Size is how many bytes a load or a store touches.
func (t *Type) Size() int {
	switch t.Kind {
	case Vector:
		return t.Count * t.Element.Size()
	case Array:
		return t.Count * t.Element.Stride()
	case Struct:
		return roundUp(t.OffsetOf(len(t.Members)), t.align())
	}
	return (t.Bits + 7) / 8
}

// OffsetOf gives where a structure's member begins, or where the last ends.
func (t *Type) OffsetOf(index int) (offset int) {
	for i, member := range t.Members {
		if !t.IsPacked {
			offset = roundUp(offset, member.align())
		}
		if i == index {
			break
		}
		offset += member.Stride()
	}
	return offset
}

// Stride is the distance between two in an array.
func (t *Type) Stride() int { return roundUp(t.Size(), t.align()) }

func (t *Type) align() int {
	align := 1
	switch {
	case t.Kind == Array:
		return t.Element.align()
	case t.Kind != Struct:
		for align < t.Size() {
			align *= 2
		}
	case !t.IsPacked:
		for _, member := range t.Members {
			align = max(align, member.align())
		}
	}
	return align
}

func roundUp(size, unit int) int { return (size + unit - 1) / unit * unit }

var (
	scalarType   = regexp.MustCompile(`^(?:i(\d+)|half|float|double|ptr(?: addrspace\(\d+\))?|void|label|metadata)(?:$|[^\w(])`)
	sequenceType = regexp.MustCompile(`^[<\[](\d+) x `)
	floatBits    = map[string]int{"half": 16, "float": 32, "double": 64}
)

// CutType reads the type that a text begins with. It gives nil if there is none.
func (m *Module) CutType(text string) (t *Type, rest string) {
	if head := sequenceType.FindStringSubmatch(text); head != nil {
		t = &Type{Kind: Array}
		if text[0] == '<' {
			t.Kind = Vector
		}
		t.Count, _ = strconv.Atoi(head[1])
		if t.Element, rest = m.CutType(text[len(head[0]):]); t.Element == nil || rest == "" {
			return nil, text
		}
		rest = rest[1:]
	} else if t, rest = m.cutOtherType(text); t == nil {
		return nil, text
	}
	t.Text = strings.TrimSpace(text[:len(text)-len(rest)])
	return t, strings.TrimLeft(rest, " ")
}

func (m *Module) cutOtherType(text string) (t *Type, rest string) {
	switch {
	case strings.HasPrefix(text, "{"), strings.HasPrefix(text, "<{"):
		return m.cutStruct(text)
	case strings.HasPrefix(text, "%"):
		name := LocalName.FindString(text)
		definition, isType := m.definitions[name]
		if !isType {
			return nil, text
		}
		if t, _ = m.CutType(definition); t == nil { // it is opaque
			t = &Type{Kind: Struct}
		}
		return t, text[len(name):]
	}
	match := scalarType.FindStringSubmatch(text)
	if match == nil {
		return nil, text
	}
	word := strings.TrimRight(match[0], " ,>]}")
	switch bits, err := strconv.Atoi(match[1]); {
	case err == nil:
		t = &Type{Kind: Integer, Bits: bits}
	case floatBits[word] > 0:
		t = &Type{Kind: Float, Bits: floatBits[word]}
	case strings.HasPrefix(word, "ptr"):
		t = &Type{Kind: Pointer, Bits: 64}
	default:
		t = &Type{}
	}
	return t, text[len(word):]
}

func (m *Module) cutStruct(text string) (t *Type, rest string) {
	t = &Type{Kind: Struct, IsPacked: text[0] == '<'}
	rest = strings.TrimLeft(text[strings.Index(text, "{")+1:], " ")
	for !strings.HasPrefix(rest, "}") {
		var member *Type
		if member, rest = m.CutType(strings.TrimPrefix(rest, ", ")); member == nil {
			return nil, text
		}
		t.Members = append(t.Members, member)
	}
	if rest = rest[1:]; t.IsPacked {
		rest = strings.TrimPrefix(rest, ">")
	}
	return t, rest
}
