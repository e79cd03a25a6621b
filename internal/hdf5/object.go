package hdf5

// The types of the messages that are read.
const (
	dataspaceMessage    = 0x01
	linkInfoMessage     = 0x02
	linkMessage         = 0x06
	layoutMessage       = 0x08
	continuationMessage = 0x10
	symbolTableMessage  = 0x11
)

// Object is a group, a dataset or a named datatype.
type Object struct {
	Addr     uint64
	file     *File
	messages map[int][]decoder // by type
}

// IsGroup reports whether the object has Links.
func (o *Object) IsGroup() bool { return o.has(linkInfoMessage) || o.has(symbolTableMessage) }

// IsDataset reports whether the object is a Dataset.
func (o *Object) IsDataset() bool { return o.has(layoutMessage) }

func (o *Object) has(kind int) bool { return len(o.messages[kind]) > 0 }

// message gives a fresh decoder for the first message of a type.
func (o *Object) message(kind int) *decoder {
	if o.has(kind) {
		return new(o.messages[kind][0])
	}
	d := o.file.at("object header", o.Addr)
	d.require(false, "it has no message of type %d", kind)
	return d
}

// header is an object's header while it is read. It comes in blocks, each of which may name more.
type header struct {
	*Object
	isNew     bool // version 2
	hasOrders bool
	blocks    []*decoder
}

// Object reads the header at an address.
func (f *File) Object(addr uint64) (*Object, error) {
	h := &header{Object: &Object{addr, f, map[int][]decoder{}}}
	h.blocks = []*decoder{h.readPrefix(f.at("object header", addr))}
	seen := visits{}
	for i := 0; i < len(h.blocks); i++ {
		block := h.blocks[i]
		for seen.enter(block); block.err == nil && block.left() >= h.messagePrefix(); {
			h.readMessage(block)
		}
		if block.err != nil {
			return nil, block.err
		}
	}
	return h.Object, nil
}

func (h *header) readPrefix(d *decoder) *decoder {
	const orders, limits, times = 0x04, 0x10, 0x20
	h.isNew, d.at = d.byte() != 1, 0
	if !h.isNew {
		d.skip(8)
		size := d.uint(4)
		d.skip(4)
		return d.part(d.what, bounds(size))
	}
	d.signature("OHDR")
	d.version(2)
	flags := d.byte()
	h.hasOrders = flags&orders != 0
	d.skip(16*(flags&times/times) + 4*(flags&limits/limits))
	return checked(d, bounds(d.uint(1<<(flags&3))))
}

// checked takes the part of a structure that comes before its checksum.
func checked(d *decoder, size int) *decoder {
	body := d.part(d.what, size)
	d.checksum()
	body.err = d.err
	return body
}

func (h *header) messagePrefix() int {
	switch {
	case !h.isNew:
		return 8
	case h.hasOrders:
		return 6
	}
	return 4
}

func (h *header) readMessage(block *decoder) {
	const shared = 0x02
	prefix, typeSize := block.part(block.what, h.messagePrefix()), 2
	if h.isNew {
		typeSize = 1
	}
	kind, size, flags := int(prefix.uint(typeSize)), int(prefix.uint(2)), prefix.byte()
	message := block.part("header message", size)
	message.require(flags&shared == 0, "shared messages are not supported")
	if kind != continuationMessage {
		h.messages[kind] = append(h.messages[kind], *message)
		return
	}
	next, length := h.file.at("object header continuation", message.address()), bounds(message.length())
	if next.err = message.err; h.isNew {
		next.signature("OCHK")
		h.blocks = append(h.blocks, checked(next, length-8))
	} else {
		h.blocks = append(h.blocks, next.part(next.what, length))
	}
}
