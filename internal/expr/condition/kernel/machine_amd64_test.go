package kernel

import (
	"encoding/binary"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/internal/expr/clc"
	"github.com/dap-numba/dap-numba/internal/expr/clc/clctest"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/vectors"
)

func integerType(name string, size uint64, signed bool) c.Int {
	return c.Int{Layout: types.Layout{Label: name, Bytes: size}, Signed: signed}
}

var (
	intType   = integerType("int", 4, true)
	floatType = vectors.Float.Type(1)
	cellType  = c.Struct{Layout: types.Layout{Label: "cell_t", Bytes: 32}, Members: []c.Member{
		{Name: "mass", Type: floatType}, {Name: "id", Offset: 4, Type: integerType("short", 2, true)}, {Name: "at", Offset: 16, Type: vectors.Float.Type(3)},
	}}
	variableTypes = map[string]types.Type{
		"i": intType, "j": intType, "shared": intType, "u": integerType("uint", 4, false), "small": integerType("char", 1, true),
		"byte": integerType("uchar", 1, false), "wide": integerType("long", 8, true), "big": integerType("size_t", 8, false),
		"yes": integerType("bool", 1, false), "mode": integerType("enum mode", 4, false),
		"x": floatType, "y": floatType, "fixed": floatType, "d": vectors.Double.Type(1),
		"v": vectors.Float.Type(3), "k4": vectors.Int.Type(4), "c4": vectors.Scalar{Class: vectors.Signed, Size: 1}.Type(4),
		"table": c.ArrayOf(intType, 3), "grid": c.ArrayOf(c.ArrayOf(intType, 3), 3), "cell": cellType,
		"data": c.PointerTo(floatType), "picks": c.PointerTo(intType), "cells": c.PointerTo(cellType),
	}
	program = clctest.Program{
		Defines:     []string{"TILE 4", "SQUARE(x) ((x) * (x))"},
		Enumerators: map[string]types.Value{"FAST": vectors.Integer(vectors.Int, 5).Value()},
		Types:       map[string]types.Type{"cell_t": cellType, "enum mode": variableTypes["mode"]},
		Functions:   map[string]clc.Function{"twice": {}},
	}
	edgyIntegers = []int64{-1, -2, 3, 4, 127, -128, 200, math.MaxInt32, math.MinInt32, 1<<53 + 1, 1 << 62, math.MaxInt64, math.MinInt64}
	edgyFloats   = []float64{math.Copysign(0, -1), 0.1, 1e-40, 255.5, 1 << 31, 1 << 63, 3e38, -1e308, math.Inf(1), math.Inf(-1), math.NaN()}
)

// Where things lie in a machine's memory. Each buffer has a page, and the page after it cannot be read.
const (
	page                              = 4096
	headerAt, extentsAt, recordAt     = 0, 512, 1024
	buffersAt, buffers, bufferLength  = page, 3, 4
	codeAt                            = buffersAt + 2*page*buffers
	trapAt, filterAt, recordSlot, end = 48, 64, 64, codeAt + 2*mostCode
)

// enter takes the filter's arguments as Go passes them, and returns whether the filter chose the trap.
var (
	enter = []byte{
		0x49, 0x89, 0xf0, 0x48, 0x89, 0xca, 0x48, 0x89, 0xf9, // r8 = rsi, rdx = rcx, rcx = rdi
		0x48, 0x89, 0xc7, 0x48, 0x89, 0xde, // rdi = rax, rsi = rbx
		0xe8, filterAt - 20, 0, 0, 0, // call the filter
		0x31, 0xc0, 0xc3, // return false
	}
	trap = []byte{0x58, 0xb8, 1, 0, 0, 0, 0xc3} // drop the return address, and return true
)

// machine has a work-item and some code in this very process.
type machine struct {
	*rand.Rand
	memory    []byte
	base      uint64
	variables map[string]Variable
	extents   [][2]uint64
	local     [3]uint64
	filter    func(record, header, x, y, z uint64) bool
	// tame keeps to values with which nothing unusual happens.
	tame bool
}

func newMachine(t testing.TB) *machine {
	memory, err := unix.Mmap(-1, 0, end, unix.PROT_READ|unix.PROT_WRITE|unix.PROT_EXEC, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	for i := range buffers {
		if err := unix.Mprotect(memory[buffersAt+(2*i+1)*page:][:page], unix.PROT_NONE); err != nil {
			t.Fatal(err)
		}
	}
	m := &machine{
		Rand: rand.New(rand.NewPCG(*seed, 0)), memory: memory, base: uint64(uintptr(unsafe.Pointer(&memory[0]))),
		variables: map[string]Variable{"opaque": {}},
	}
	entry := unsafe.Pointer(&memory[codeAt])
	closure := &entry
	m.filter = *(*func(_, _, _, _, _ uint64) bool)(unsafe.Pointer(&closure))
	copy(memory[codeAt:], enter)
	copy(memory[codeAt+trapAt:], trap)
	for i, name := range names() {
		v := Variable{Offset: uint64(i+1) * recordSlot, Type: variableTypes[name], State: uint64(i + 1)}
		switch name {
		case "shared":
			v.Base, v.Offset, v.State = Group, recordAt-headerAt+v.Offset, 0
		case "fixed":
			v.Base, v.Offset, v.State = Absolute, m.base+recordAt+v.Offset, 0
		}
		m.variables[name] = v
	}
	return m
}

func names() []string { return slices.Sorted(maps.Keys(variableTypes)) }

func (m *machine) compile(texts ...string) bool {
	code, ok := Compile(Site{Trap: m.base + codeAt + trapAt, Program: program, Lookup: func(name string) (Variable, bool) {
		v, ok := m.variables[name]
		return v, ok
	}}, texts)
	if ok {
		copy(m.memory[codeAt+filterAt:], code(m.base+codeAt+filterAt))
	}
	return ok
}

func (m *machine) traps() bool {
	return m.filter(m.base+recordAt, m.base+headerAt, m.local[0], m.local[1], m.local[2])
}

func (m *machine) put(offset, size, bits uint64) {
	copy(m.memory[offset:], binary.LittleEndian.AppendUint64(nil, bits)[:size])
}

func (m *machine) isEdgy(odds int) bool { return !m.tame && m.IntN(odds) == 0 }

// shuffle gives everything a new value.
func (m *machine) shuffle() {
	m.extents = nil
	for i, name := range names() {
		m.fill(variableTypes[name], recordAt+uint64(i+1)*recordSlot)
		m.memory[recordAt+i+1] = 1
		if m.isEdgy(30) {
			m.memory[recordAt+i+1] = byte(2 * m.IntN(2))
		}
	}
	for word := range uint64(ExtentCountWord) {
		m.put(headerAt+8*word, 8, m.Uint64N(4))
	}
	m.local = [3]uint64{m.Uint64N(4), m.Uint64N(4), m.Uint64N(4)}
	m.put(headerAt+8*ExtentCountWord, 8, uint64(len(m.extents)))
	m.put(headerAt+8*ExtentsWord, 8, m.base+extentsAt)
	for i, extent := range m.extents {
		m.put(extentsAt+16*uint64(i), 8, extent[0])
		m.put(extentsAt+16*uint64(i)+8, 8, extent[1])
	}
}

func (m *machine) fill(t types.Type, offset uint64) {
	switch t := t.(type) {
	case c.Struct:
		for _, member := range t.Members {
			m.fill(member.Type, offset+member.Offset)
		}
	case c.Array:
		for i := range uint64(t.Length) {
			m.fill(t.Element, offset+i*t.Element.Size())
		}
	case vectors.Type:
		m.fill(c.ArrayOf(t.Element, int64(t.Lanes)), offset)
	case c.Pointer:
		whole := c.ArrayOf(t.Target(), bufferLength)
		start := uint64(buffersAt+(2*len(m.extents)+1)*page) - whole.Size()
		m.fill(whole, start)
		start += m.base
		m.extents = append(m.extents, [2]uint64{start, start + whole.Size()})
		if m.isEdgy(5) {
			start = []uint64{0, 8, start + t.Target().Size(), start + whole.Size(), start + whole.Size() - 1}[m.IntN(5)]
		}
		m.put(offset, 8, start)
	case types.FloatType:
		number := float64(m.IntN(9)-4) / 2
		if m.isEdgy(4) {
			number = edgyFloats[m.IntN(len(edgyFloats))]
		}
		m.put(offset, t.Size(), t.Bits(number))
	default:
		number := int64(m.IntN(3))
		if m.isEdgy(4) {
			number = edgyIntegers[m.IntN(len(edgyIntegers))]
		}
		m.put(offset, t.Size(), uint64(number))
	}
}

// ReadMemory keeps off the pages that cannot be read.
func (m *machine) ReadMemory(buf []byte, addr uint64) error {
	start, stop, ok := m.Extent(addr)
	if !ok {
		start, stop = m.base, m.base+page
	}
	return types.Bytes{Base: start, Data: m.memory[start-m.base : stop-m.base]}.ReadMemory(buf, addr)
}

func (m *machine) Extent(addr uint64) (start, stop uint64, ok bool) {
	for _, extent := range m.extents {
		if extent[0] <= addr && addr < extent[1] {
			return extent[0], extent[1], true
		}
	}
	return 0, 0, false
}

// stops is the adapter's answer: a condition that is true, or that fails.
func (m *machine) stops(text string) (bool, error) {
	result, err := clc.In(program)(types.Inline{}, text, m.scope())
	if err != nil {
		return true, err
	}
	holds, err := expr.Truth(result.Value)
	return holds || err != nil, err
}

func (m *machine) scope() (fields []types.Field) {
	for i, name := range names() {
		v := m.variables[name]
		value := v.Type.At(m, m.base+recordAt+uint64(i+1)*recordSlot)
		if v.State != 0 && m.memory[recordAt+v.State] != 1 {
			value = types.Unavailablef(v.Type, "it has not been set")
		}
		fields = append(fields, types.Field{Name: name, Value: value})
	}
	words := make([]uint64, HeaderWords)
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(m.memory[headerAt+8*i:])
	}
	for name, lanes := range map[string][]uint64{
		"get_local_id": m.local[:], "get_global_id": {words[1] + m.local[0], words[2] + m.local[1], words[3] + m.local[2]},
		"get_group_id": words[4:7], "get_local_size": words[7:10], "get_num_groups": words[10:13],
		"get_global_offset": words[13:16], "get_global_size": words[16:19],
	} {
		fields = append(fields, types.Field{Name: name, Value: vectors.Number{Scalar: vectors.ULong, Lanes: lanes}.Value()})
	}
	dimensions := vectors.Integer(vectors.Scalar{Class: vectors.Unsigned, Size: 4}, words[19])
	return append(fields, types.Field{Name: "get_work_dim", Value: dimensions.Value()})
}
