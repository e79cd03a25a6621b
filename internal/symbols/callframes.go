package symbols

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"strings"

	"github.com/go-delve/delve/pkg/dwarf/frame"

	"github.com/dap-numba/dap-numba/types"
)

// frameTable is a module's call frame information.
type frameTable struct {
	entries frame.FrameDescriptionEntries
	rules   map[uint64]*frameRule // by address, since a stop usually shares its callers with the last
}

// frameRule says how to find the caller's registers from one address.
type frameRule struct {
	cfa       frame.DWRule
	registers map[uint64]frame.DWRule
	// signal marks the kernel's frame under a signal handler, whose caller made no call.
	signal bool
}

// ruleAt gives nil where there is no usable rule.
func (m *Module) ruleAt(mem types.Memory, addr uint64) (rule *frameRule) {
	defer func() {
		if recover() != nil { // Delve's parser panics on malformed input
			rule = nil
		}
	}()
	if m.frames == nil {
		m.frames = &frameTable{rules: map[uint64]*frameRule{}}
		m.frames.entries = m.readCallFrames(mem)
	}
	if rule, ok := m.frames.rules[addr]; ok {
		return rule
	}
	if entry, err := m.frames.entries.FDEForPC(addr); err == nil {
		if context, err := entry.EstablishFrame(addr); err == nil {
			rule = &frameRule{context.CFA, context.Regs, strings.Contains(entry.CIE.Augmentation, "S")}
		}
	}
	const maxRules = 1 << 14
	if len(m.frames.rules) >= maxRules {
		clear(m.frames.rules)
	}
	m.frames.rules[addr] = rule
	return rule
}

func (m *Module) readCallFrames(mem types.Memory) (entries frame.FrameDescriptionEntries) {
	add := func(data []byte, ehFrameAddr uint64) {
		if parsed, err := frame.Parse(data, binary.LittleEndian, m.bias, 8, ehFrameAddr); err == nil {
			entries = entries.Append(parsed)
		}
	}
	if section := m.file.Section(".eh_frame"); section != nil {
		data := sectionData(section)
		// A JIT object is announced before it is relocated, so only the loaded copy has addresses.
		if m.file.Type != elf.ET_REL || mem.ReadMemory(data, section.Addr) == nil {
			add(data, section.Addr)
		}
	}
	if data := m.relocated(".debug_frame"); data != nil {
		add(asVersion3(data), 0)
	}
	return entries
}

// asVersion3 rewrites LLVM's common entries in place. Delve would take the two sizes that version 4
// adds for the alignment factors.
func asVersion3(section []byte) []byte {
	version4 := []byte{0xff, 0xff, 0xff, 0xff, 4, 0} // the id, the version, and no augmentation
	for rest := section; len(rest) >= 4; {
		end := 4 + uint64(binary.LittleEndian.Uint32(rest))
		if end > uint64(len(rest)) {
			break
		}
		if body, ok := bytes.CutPrefix(rest[4:end], version4); ok && len(body) >= 2 {
			rest[8] = 3
			clear(body[copy(body, body[2:]):]) // a zero is DW_CFA_nop
		}
		rest = rest[end:]
	}
	return section
}
