package numba

import (
	"encoding/binary"
	"errors"
	"iter"
	"strings"

	"github.com/dap-numba/dap-numba/internal/engine"
	"github.com/dap-numba/dap-numba/types"
)

// pythonLayout holds what agent/_dap_numba/cpython.py found: one address, and offsets in structures.
type pythonLayout struct {
	Threads uint64 `json:"threads"` // the address of the head of the list of thread states

	ThreadID uint64 `json:"threadID"`
	Current  uint64 `json:"current"`
	// Chained is where a _PyCFrame points to its frame, before it points to the next; -1 if Current is the frame itself.
	Chained int64 `json:"chained"`

	Previous    uint64 `json:"previous"`
	Code        uint64 `json:"code"`
	Instruction uint64 `json:"instruction"`

	Bytecode  uint64 `json:"bytecode"`
	File      uint64 `json:"file"`
	Name      uint64 `json:"name"`
	LineTable uint64 `json:"lineTable"`
	FirstLine uint64 `json:"firstLine"`

	ASCIIData   uint64 `json:"asciiData"`
	CompactData uint64 `json:"compactData"`

	// These three are offsets in _PyRuntime, and then in an interpreter. Earlier releases gave none of what follows.
	GIL             uint64 `json:"gil"` // of its flag
	MainInterpreter uint64 `json:"mainInterpreter"`
	FirstThread     uint64 `json:"firstThread"`

	// OldMinor is 9 or 10 for those versions, whose frames are objects, and whose ThreadID leads to a pthread.
	OldMinor  int    `json:"oldMinor"`
	PthreadID uint64 `json:"pthreadID"`

	// Without the GIL, an object's header is longer, a thread says if it is Attached, and each may have its own bytecode.
	LongerHeader uint64 `json:"longerHeader"`
	StateShift   uint64 `json:"stateShift"`
	Attached     uint64 `json:"attached"`
	ThreadsCode  uint64 `json:"threadsCode"`
	// These are where, in _PyRuntime, a thread asks the others to stop: those of its interpreter, or all.
	StopTheWorld  uint64 `json:"stopTheWorld"`
	StopAllWorlds uint64 `json:"stopAllWorlds"`
}

// These offsets are the same in every version, but for a LongerHeader.
const (
	nextThread   = 8
	objectLength = 16
	bytesData    = 32
	stringState  = 32
)

// mostLinks ends the walk of a corrupt list.
const mostLinks = 1 << 16

// pythonReader keeps the first error, after which every read gives zeros.
type pythonReader struct {
	*pythonLayout
	mem types.Memory
	err error
}

// Calls implements engine.Interpreter.
func (r *Runtime) Calls(thread int, mem types.Memory) (calls []engine.InterpretedCall) {
	layout := r.layout(mem)
	if layout == nil {
		return nil
	}
	p := &pythonReader{pythonLayout: layout, mem: mem}
	for level, frame := range p.framesOf(thread) {
		call := engine.InterpretedCall{Frame: p.describe(frame.addr), StackAddr: frame.stackAddr}
		if p.err != nil {
			break
		}
		if p.OldMinor != 0 {
			call.Loop, call.Level = "_PyEval_EvalFrameDefault", level
		}
		call.File = r.plan.Absolute(call.File)
		if r.plan.Paths.Real(call.File) != "" && !r.plan.IsTemporary(call.File) {
			call.Library = isInstalled(call.File)
			calls = append(calls, call)
		}
	}
	return calls
}

func (p *pythonReader) threadStates() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		state := p.word(p.Threads)
		for i := 0; state != 0 && i < mostLinks && yield(state); i++ {
			state = p.word(state + nextThread)
		}
	}
}

func (p *pythonReader) framesOf(thread int) []pythonFrame {
	for state := range p.threadStates() {
		id := p.word(state + p.ThreadID)
		if p.OldMinor != 0 {
			id, _ = types.ReadUint(p.mem, id+p.PthreadID, 4) // a thread that has yet to start has none
		}
		if id == uint64(thread) {
			return p.frames(state)
		}
	}
	return nil
}

func isInstalled(path string) bool {
	return strings.Contains(path, "/lib/python3") || strings.Contains(path, "/debugpy/")
}

type pythonFrame struct{ addr, stackAddr uint64 }

// frames lists a thread's frames. Each run of the interpreter's loop leaves something on the C stack,
// which shows where its frames belong among the machine's.
func (p *pythonReader) frames(state uint64) (frames []pythonFrame) {
	if p.OldMinor != 0 {
		for frame := p.word(state + p.Current); frame != 0 && len(frames) < mostLinks; frame = p.word(frame + p.Previous) {
			frames = append(frames, pythonFrame{addr: frame})
		}
		return frames
	}
	if p.Chained < 0 {
		return p.framesByEntry(state)
	}
	frameOffset := uint64(p.Chained)
	link := p.word(state + p.Current)
	for frame := p.word(link + frameOffset); frame != 0 && len(frames) < mostLinks; frame = p.word(frame + p.Previous) {
		if outer := p.word(link + frameOffset + 8); outer != 0 && p.word(outer+frameOffset) == frame {
			link = outer
		}
		frames = append(frames, pythonFrame{frame, link})
	}
	return frames
}

// framesByEntry is for Python 3.13 and later, where what is left is an entry frame, with no code.
func (p *pythonReader) framesByEntry(state uint64) (frames []pythonFrame) {
	placed := 0
	for frame, i := p.word(state+p.Current), 0; frame != 0 && i < mostLinks; frame, i = p.word(frame+p.Previous), i+1 {
		if !p.isEntry(frame) {
			frames = append(frames, pythonFrame{addr: frame})
			continue
		}
		for ; placed < len(frames); placed++ {
			frames[placed].stackAddr = frame
		}
	}
	return frames[:placed]
}

func (p *pythonReader) isEntry(frame uint64) bool {
	const typeOffset, typeName = 8, 24
	typ := p.word(p.codeOf(frame) + p.LongerHeader + typeOffset)
	return string(p.bytes(p.word(typ+p.LongerHeader+typeName), 5)) != "code\x00"
}

// codeOf drops the tag that Python 3.14 keeps in the low bits.
func (p *pythonReader) codeOf(frame uint64) uint64 { return p.word(frame+p.Code) &^ 7 }

func (p *pythonReader) describe(frame uint64) engine.Frame {
	code := p.codeOf(frame)
	return engine.Frame{
		Name:   plainName(p.text(p.word(code + p.Name))),
		File:   p.text(p.word(code + p.File)),
		Line:   p.lineOf(frame, code),
		Origin: interpretedOrigin(frame),
	}
}

func (p *pythonReader) lineOf(frame, code uint64) int {
	object := p.word(code+p.LineTable) + p.LongerHeader
	table := p.bytes(object+bytesData, p.word(object+objectLength))
	firstLine := int(int32(p.word(code + p.FirstLine)))
	position := p.word(frame + p.Instruction)
	switch p.OldMinor {
	case 9:
		return lineInPairs(table, firstLine, int64(int32(position)), 9)
	case 10:
		return lineInPairs(table, firstLine, 2*int64(int32(position)), 10)
	}
	return lineAt(table, firstLine, int64(position-p.bytecodeAround(code, position))/2)
}

// bytecodeAround gives the start of the copy of some bytecode that an instruction lies in.
func (p *pythonReader) bytecodeAround(code, instruction uint64) uint64 {
	if p.ThreadsCode == 0 {
		return code + p.Bytecode
	}
	copies, nearest := p.word(code+p.ThreadsCode), uint64(0)
	for i := range min(p.word(copies), mostLinks) {
		if start := p.word(copies + 8 + 8*i); nearest < start && start <= instruction {
			nearest = start
		}
	}
	return nearest
}

func (p *pythonReader) word(addr uint64) uint64 {
	return binary.LittleEndian.Uint64(append(p.bytes(addr, 8), make([]byte, 8)...))
}

func (p *pythonReader) bytes(addr, length uint64) []byte {
	const longest = 16 << 20
	if length > longest {
		p.err = errors.New("an object is implausibly long")
	}
	if p.err != nil {
		return nil
	}
	data := make([]byte, length)
	if p.err = p.mem.ReadMemory(data, addr); p.err != nil {
		return nil
	}
	return data
}

// text reads a compact str. A surrogate stands for a byte of a file name that is not UTF-8.
func (p *pythonReader) text(addr uint64) string {
	const asciiBit, escapedBytes = 1 << 6, 0xdc00
	state, length := p.word(addr+p.LongerHeader+stringState)>>p.StateShift, p.word(addr+p.LongerHeader+objectLength)
	if state&asciiBit != 0 {
		return string(p.bytes(addr+p.ASCIIData, length))
	}
	width := max(state>>2&7, 1)
	var text strings.Builder
	for data := p.bytes(addr+p.CompactData, length*width); uint64(len(data)) >= width; data = data[width:] {
		var unit [8]byte
		copy(unit[:], data[:width])
		if character := rune(binary.LittleEndian.Uint32(unit[:])); character&^0xff == escapedBytes {
			text.WriteByte(byte(character))
		} else {
			text.WriteRune(character)
		}
	}
	return text.String()
}
