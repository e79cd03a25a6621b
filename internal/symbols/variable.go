package symbols

import (
	"debug/dwarf"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/go-delve/delve/pkg/dwarf/godwarf"
	"github.com/go-delve/delve/pkg/dwarf/loclist"
	"github.com/go-delve/delve/pkg/dwarf/op"

	"github.com/dap-numba/dap-numba/types"
)

// Variable is a variable or a parameter in the debug information.
type Variable struct {
	Name        string
	File        string // where it is declared
	Line        int
	IsParameter bool
	Type        dwarf.Offset

	function *Function
	entry    *godwarf.Tree
}

func newVariable(function *Function, entry *godwarf.Tree) Variable {
	typ, _ := entry.Val(dwarf.AttrType).(dwarf.Offset)
	return Variable{
		Name: nameOf(entry), File: function.Unit.file(intOf(entry, dwarf.AttrDeclFile)), Line: intOf(entry, dwarf.AttrDeclLine),
		IsParameter: entry.Tag == dwarf.TagFormalParameter, Type: typ, function: function, entry: entry,
	}
}

// Location is where a variable's value lies.
type Location struct {
	Addr uint64
	// Held is the value itself, if it is in a register or a constant. Addr is then meaningless.
	Held []byte
}

// ErrNoLocation means that the compiler recorded no place for a variable at this point.
var ErrNoLocation = errors.New("optimised out")

// Locate finds the variable in a frame of its function.
func (v Variable) Locate(mem types.Memory, frame *Frame) (Location, error) {
	switch constant := v.entry.Val(dwarf.AttrConstValue).(type) {
	case int64:
		return heldWord(uint64(constant)), nil
	case []byte:
		return Location{Held: constant}, nil
	}
	program := v.function.programAt(v.entry.AttrField(dwarf.AttrLocation), frame.Position())
	if len(program) == 0 {
		return Location{}, ErrNoLocation
	}
	base, err := v.function.frameBase(mem, frame)
	if err != nil && op.Opcode(program[0]) == op.DW_OP_fbreg {
		return Location{}, err
	}
	addr, pieces, err := frame.execute(mem, program, base)
	switch {
	case err != nil:
		return Location{}, errors.New("its location cannot be computed here")
	case pieces == nil:
		return Location{Addr: addr}, nil
	case len(pieces) > 1 || pieces[0].Size != 0: // Delve would fill missing pieces with zeros
		return Location{}, errors.New("the optimiser split it into pieces")
	case pieces[0].Kind == op.RegPiece:
		if value, ok := frame.Register(pieces[0].Val); ok {
			return heldWord(value), nil
		}
		return Location{}, errRegisterLost
	case pieces[0].Bytes != nil:
		return Location{Held: pieces[0].Bytes}, nil
	}
	return heldWord(pieces[0].Val), nil
}

func heldWord(word uint64) Location {
	return Location{Held: binary.LittleEndian.AppendUint64(nil, word)}
}

func (f *Function) frameBase(mem types.Memory, frame *Frame) (uint64, error) {
	base, pieces, err := frame.execute(mem, f.programAt(f.tree().AttrField(dwarf.AttrFrameBase), frame.Position()), 0)
	if err == nil && len(pieces) == 1 && pieces[0].Kind == op.RegPiece {
		if _, ok := frame.Register(pieces[0].Val); !ok {
			err = errRegisterLost
		}
	}
	return base, err
}

// programAt gives the expression that a location attribute holds for an address, or nil.
func (f *Function) programAt(field *dwarf.Field, addr uint64) (program []byte) {
	defer func() {
		if recover() != nil { // a malformed list
			program = nil
		}
	}()
	if field == nil {
		return nil
	}
	if program, ok := field.Val.([]byte); ok {
		return f.Unit.resolveAddress(program)
	}
	debug, unit := f.Unit.Debug, f.Unit.entry
	offset, _ := field.Val.(int64)
	var reader loclist.Reader = loclist.NewDwarf2Reader(debug.sections["loc"], 8)
	if f.Unit.version() >= 5 {
		lists := debug.sections["loclists"]
		reader = loclist.NewDwarf5Reader(lists)
		if index, ok := field.Val.(uint64); ok { // DW_FORM_loclistx
			table, _ := unit.Val(dwarf.AttrLoclistsBase).(int64)
			offset = table + int64(binary.LittleEndian.Uint32(lists[uint64(table)+4*index:]))
		}
	}
	base, _ := unit.Val(dwarf.AttrLowpc).(uint64)
	entry, err := reader.Find(int(offset), 0, base, addr-debug.bias, f.Unit.addresses())
	if entry == nil || err != nil {
		return nil
	}
	return f.Unit.resolveAddress(entry.Instr)
}

// version reads the unit header, which ends just before the unit's entry.
func (u *Unit) version() int {
	const headerSize5, lengthSize = 12, 4
	info, offset := u.Debug.sections["info"], int(u.entry.Offset)
	if offset >= headerSize5 && binary.LittleEndian.Uint16(info[offset-headerSize5+lengthSize:]) == 5 {
		return 5
	}
	return 4
}

func (u *Unit) addresses() *godwarf.DebugAddr {
	base, _ := u.entry.Val(dwarf.AttrAddrBase).(int64)
	return godwarf.ParseAddr(u.Debug.sections["addr"]).GetSubsection(uint64(base))
}

// resolveAddress rewrites a leading DW_OP_addrx, which Clang gives to statics and Delve lacks.
func (u *Unit) resolveAddress(program []byte) []byte {
	const addrx = 0xa1
	if len(program) == 0 || program[0] != addrx {
		return program
	}
	index, size := binary.Uvarint(program[1:])
	addr, err := u.addresses().Get(index)
	if err != nil || size <= 0 {
		return nil
	}
	return slices.Concat(binary.LittleEndian.AppendUint64([]byte{byte(op.DW_OP_addr)}, addr), program[1+size:])
}
