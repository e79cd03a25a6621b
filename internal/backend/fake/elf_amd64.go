package fake

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
)

// The only bytes that mean anything to a fake thread.
const (
	nopInstruction    = 0x90
	returnInstruction = 0xc3
	trapInstruction   = 0xcc
)

func encode(values ...any) (data []byte) {
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value) // each has a fixed size
	}
	return data
}

func (m module) text() []byte { return bytes.Repeat([]byte{nopInstruction}, int(m.size)) }

// callFrames says that no function keeps anything on the stack but its return address.
func callFrames(m module) []byte {
	const commonID, version = uint32(0xffffffff), 3
	common := encode(commonID, []byte{
		version, 0, // no augmentation
		1, 0x78, 16, // code counts in bytes, data in -8s, and the return address is RIP
		0x0c, 7, 8, // the CFA is RSP + 8
		0x90, 1, // RIP is saved just below it
	})
	entry := encode(uint32(0), m.start, m.size)
	return encode(uint32(len(common)), common, uint32(len(entry)), entry)
}

// elfFile has code, its call frame information, and the place of the loader's state.
func elfFile(m module) []byte {
	const headerSize, segmentSize, sectionSize = 64, 56, 64
	const segments, sections = 2, 4
	const textAt = headerSize + segments*segmentSize + sections*sectionSize
	frames := callFrames(m)
	names := []byte("\x00.text\x00.debug_frame\x00.shstrtab\x00")
	nameOf := func(section string) uint32 { return uint32(bytes.Index(names, []byte(section))) }
	framesAt := textAt + m.size
	namesAt := framesAt + uint64(len(frames))

	header := elf.Header64{
		Type: uint16(elf.ET_EXEC), Machine: uint16(elf.EM_X86_64), Version: uint32(elf.EV_CURRENT), Entry: m.start,
		Ehsize: headerSize, Phoff: headerSize, Phentsize: segmentSize, Phnum: segments,
		Shoff: headerSize + segments*segmentSize, Shentsize: sectionSize, Shnum: sections, Shstrndx: sections - 1,
	}
	copy(header.Ident[:], append([]byte(elf.ELFMAG), byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)))
	headers := encode(
		header,
		elf.Prog64{Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_X), Off: textAt, Vaddr: m.start, Filesz: m.size, Memsz: m.size},
		elf.Prog64{Type: uint32(elf.PT_DYNAMIC), Vaddr: loaderAddr, Filesz: 2 * wordSize, Memsz: 2 * wordSize},
		elf.Section64{},
		elf.Section64{Name: nameOf(".text"), Type: uint32(elf.SHT_PROGBITS), Flags: uint64(elf.SHF_ALLOC | elf.SHF_EXECINSTR), Addr: m.start, Off: textAt, Size: m.size},
		elf.Section64{Name: nameOf(".debug_frame"), Type: uint32(elf.SHT_PROGBITS), Off: framesAt, Size: uint64(len(frames))},
		elf.Section64{Name: nameOf(".shstrtab"), Type: uint32(elf.SHT_STRTAB), Off: namesAt, Size: uint64(len(names))},
	)
	return slices.Concat(headers, m.text(), frames, names)
}

// loaderState is what lies at loaderAddr: a DT_DEBUG entry, the struct r_debug that it points to, and the
// list of libraries. Each of those has a slot for its entry and its path.
func loaderState(hook uint64, loaded []module) []byte {
	const slotSize, entrySize = 1024, 4 * wordSize
	state := make([]byte, dataAddr+dataSize-loaderAddr)
	var first uint64
	for _, library := range loaded {
		offset := library.start / moduleSize * slotSize
		addr := loaderAddr + offset
		copy(state[offset:], encode([]uint64{0, addr + entrySize, 0, first}, []byte(library.path)))
		first = addr
	}
	copy(state, encode([]uint64{uint64(elf.DT_DEBUG), loaderAddr + 2*wordSize, 1, first, hook, 0}))
	return state
}
