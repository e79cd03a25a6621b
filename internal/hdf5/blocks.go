package hdf5

import (
	"fmt"
	"iter"
)

// Chunk is an element of the array.
type Chunk struct {
	Index uint64 `json:"index"`
	// Offset is the coordinates of its first element.
	Offset []uint64 `json:"offset"`
	// Address counts from the start of the file. It is Undefined if the chunk is not allocated.
	Address    uint64 `json:"address"`
	Size       uint64 `json:"size"`
	FilterMask uint32 `json:"filter_mask"`
}

type blockKind string

const (
	indexBlock blockKind = "index block"
	superBlock blockKind = "super block"
	dataBlock  blockKind = "data block"
	page       blockKind = "page"
)

// Block is a block or a page of an array, which has yet to be read.
type Block struct {
	Name string
	Addr uint64 // Undefined if it is not allocated
	// It holds, or leads to, Count elements from the index First.
	First, Count uint64

	array *Array
	kind  blockKind
	tier  int
	// hasPage says which of a data block's pages are written.
	hasPage func(page uint64) bool
}

// Contents is what a block holds.
type Contents struct {
	Size   int // in the file
	Chunks []Chunk
	Blocks []Block
}

// IndexBlock is the root of the array's blocks.
func (a *Array) IndexBlock() Block {
	return Block{Name: "Index block", Addr: a.indexBlock, Count: 1 << a.maxBits, array: a, kind: indexBlock}
}

// Read reads an allocated block, and nothing under it.
func (b Block) Read() (contents Contents, err error) {
	d := b.array.dataset.file.at("extensible array "+string(b.kind), b.Addr)
	switch b.kind {
	case indexBlock:
		contents = b.readIndex(d)
	case superBlock:
		contents = b.readSuper(d)
	case dataBlock:
		contents = b.readData(d)
	case page:
		contents.Chunks = b.array.chunks(d, b.First, b.Count)
	}
	if d.checksum(); d.err != nil {
		return Contents{}, d.err
	}
	contents.Size = d.at
	return contents, nil
}

// readPrefix skips a block's own offset, which the library gets wrong for some.
func (b Block) readPrefix(d *decoder, signature string) {
	d.signature(signature)
	d.version(0)
	d.skip(1)
	d.require(d.address() == b.array.addr, "it belongs to another array")
	if b.kind != indexBlock {
		d.skip((b.array.maxBits + 7) / 8)
	}
}

func (b Block) readIndex(d *decoder) (contents Contents) {
	a := b.array
	b.readPrefix(d, "EAIB")
	contents.Chunks = a.chunks(d, 0, uint64(a.indexElements))
	for tier := range a.directTiers() {
		contents.Blocks = append(contents.Blocks, a.dataBlocksOf(d, tier, len(contents.Blocks), func(int, uint64) bool { return true })...)
	}
	for tier := a.directTiers(); tier < a.tiers(); tier++ {
		blocks, elements, first := a.tier(tier)
		contents.Blocks = append(contents.Blocks, Block{
			Name: fmt.Sprint("Super block ", tier), Addr: d.address(), First: first, Count: uint64(blocks) * elements, array: a, kind: superBlock, tier: tier,
		})
	}
	return contents
}

func (b Block) readSuper(d *decoder) Contents {
	b.readPrefix(d, "EASB")
	blocks, elements, _ := b.array.tier(b.tier)
	pages := b.array.pagesIn(elements)
	written := d.take(bounds(uint64(blocks) * ((pages + 7) / 8)))
	return Contents{Blocks: b.array.dataBlocksOf(d, b.tier, 0, func(block int, page uint64) bool {
		bit := uint64(block)*pages + page
		return written[bit/8]&(0x80>>(bit%8)) != 0
	})}
}

// pagesIn gives 0 for a data block that is not paged.
func (a *Array) pagesIn(elements uint64) uint64 {
	if elements <= 1<<a.pageBits {
		return 0
	}
	return elements >> a.pageBits
}

func (a *Array) dataBlocksOf(d *decoder, tier, firstNumber int, hasPage func(block int, page uint64) bool) (blocks []Block) {
	count, elements, first := a.tier(tier)
	for i, addr := range d.addresses(count) {
		blocks = append(blocks, Block{
			Name: fmt.Sprint("Data block ", firstNumber+i), Addr: addr, First: first + uint64(i)*elements, Count: elements, array: a, kind: dataBlock,
			hasPage: func(page uint64) bool { return hasPage(i, page) },
		})
	}
	return blocks
}

func (b Block) readData(d *decoder) (contents Contents) {
	const checksumSize, mostPages = 4, 1 << 16
	a, pages := b.array, b.array.pagesIn(b.Count)
	b.readPrefix(d, "EADB")
	if pages == 0 {
		contents.Chunks = a.chunks(d, b.First, b.Count)
	}
	d.require(pages <= mostPages, "it has more than %d pages", mostPages)
	// The pages follow the block's own checksum, and each ends in one.
	elements := uint64(1) << a.pageBits
	for i := uint64(0); i < pages && d.err == nil; i++ {
		next := Block{Name: fmt.Sprint("Page ", i), Addr: Undefined, First: b.First + i*elements, Count: elements, array: a, kind: page}
		if b.hasPage(i) {
			next.Addr = b.Addr + uint64(d.at) + checksumSize + i*(elements*uint64(a.elementSize)+checksumSize)
		}
		contents.Blocks = append(contents.Blocks, next)
	}
	return contents
}

func (a *Array) chunks(block *decoder, first, count uint64) (chunks []Chunk) {
	const maskSize = 4
	d := block.part(block.what, bounds(count*uint64(a.elementSize)))
	for i := uint64(0); i < count && d.err == nil; i++ {
		chunk := Chunk{Index: first + i, Offset: a.dataset.origin(first + i), Address: d.address(), Size: a.dataset.chunkBytes}
		if a.filtered {
			chunk.Size, chunk.FilterMask = d.uint(a.elementSize-d.file.offsetSize-maskSize), uint32(d.uint(maskSize))
		}
		if chunk.Address != Undefined {
			chunk.Address += d.file.base
		}
		chunks = append(chunks, chunk)
	}
	return chunks
}

// Allocated gives the allocated chunks in index order. A block that cannot be read gives an error in
// the place of its chunks.
func (a *Array) Allocated() iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) { a.IndexBlock().walk(visits{}, yield) }
}

func (b Block) walk(seen visits, yield func(Chunk, error) bool) bool {
	if b.Addr == Undefined {
		return true
	}
	if seen[b.Addr] {
		return yield(Chunk{}, fmt.Errorf("extensible array %s at offset %d: it is used twice", b.kind, b.array.dataset.file.base+b.Addr))
	}
	seen[b.Addr] = true
	contents, err := b.Read()
	if err != nil {
		return yield(Chunk{}, err)
	}
	for _, chunk := range contents.Chunks {
		if chunk.Address != Undefined && !yield(chunk, nil) {
			return false
		}
	}
	for _, inner := range contents.Blocks {
		if !inner.walk(seen, yield) {
			return false
		}
	}
	return true
}

// String gives the chunk on one line.
func (c Chunk) String() string {
	if c.Address == Undefined {
		return tuple(c.Offset) + " not allocated"
	}
	return fmt.Sprintf("%s address %d, size %d, filter mask %d", tuple(c.Offset), c.Address, c.Size, c.FilterMask)
}
