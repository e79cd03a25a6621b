package hdf5

import (
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/types"
)

// These values put a file in the variable tree. Each reads its own structure when its row is shown.

// listing is a value whose rows are made on demand.
type listing struct {
	kind, summary string
	length        int
	first         int64
	name          func(i int) string
	item          func(i int) types.Value
	fields        []types.Field
}

func (l listing) TypeName() string         { return l.kind }
func (l listing) Format(line *types.Line)  { line.Text(l.summary) }
func (l listing) Len() int64               { return int64(l.length) }
func (l listing) Item(i int64) types.Value { return l.item(int(i)) }
func (l listing) Label(i int64, _ string) (name, _ string) {
	return types.Printable(l.name(int(i))), ""
}
func (l listing) FirstNumber() int64    { return l.first }
func (l listing) Fields() []types.Field { return l.fields }

func unreadable(err error) types.Value { return types.Unavailable{Reason: err.Error()} }

func plain(value any) types.Value { return types.Text{Text: fmt.Sprint(value)} }

// Tree gives the root group.
func (f *File) Tree() types.Value { return f.objectValue(f.root, nil) }

func (f *File) objectValue(addr uint64, ancestors []uint64) types.Value {
	object, err := f.Object(addr)
	switch {
	case err != nil:
		return unreadable(err)
	case slices.Contains(ancestors, addr):
		return unreadable(fmt.Errorf("group at offset %d: it contains itself", f.base+addr))
	case object.IsDataset():
		return datasetValue(object)
	case object.IsGroup():
		return groupValue(object, append(slices.Clip(ancestors), addr))
	}
	return types.Text{Type: "datatype", Text: "a named datatype"}
}

func groupValue(group *Object, ancestors []uint64) types.Value {
	links, err := group.Links()
	value := listing{kind: "group", summary: fmt.Sprint(len(links), " members"), length: len(links), name: func(i int) string { return links[i].Name }}
	value.item = func(i int) types.Value {
		switch link := links[i]; {
		case link.Addr != Undefined:
			return group.file.objectValue(link.Addr, ancestors)
		case link.Target != "":
			return types.Text{Type: "soft link", Text: link.Target}
		}
		return types.Text{Type: "external link", Text: "a link into another file"}
	}
	if err != nil {
		value.fields = []types.Field{{Name: "[unread members]", Value: unreadable(err)}}
	}
	return value
}

func datasetValue(object *Object) types.Value {
	dataset, err := object.Dataset()
	if err != nil {
		return unreadable(err)
	}
	value := listing{kind: "dataset", summary: dataset.String(), name: func(int) string { return "Extensible array" }}
	if dataset.IsExtensible {
		value.length, value.item = 1, func(int) types.Value { return arrayValue(dataset) }
	}
	return value
}

func arrayValue(dataset *Dataset) types.Value {
	array, err := dataset.Array()
	if err != nil {
		return unreadable(err)
	}
	header := types.Group{Summary: fmt.Sprint("address ", array.addr)}
	for _, property := range array.Properties() {
		header.Members = append(header.Members, types.Field{Name: property.Label, Value: plain(property.Value)})
	}
	root := array.IndexBlock()
	return listing{
		kind: "extensible array", summary: fmt.Sprint(array.indexLimit, " elements"),
		fields: []types.Field{{Name: "Header", Value: header}, {Name: root.Name, Value: blockValue(root)}},
	}
}

// Describe gives a block's place and its elements, without reading it.
func (b Block) Describe() string {
	place := "not allocated"
	if b.Addr != Undefined {
		place = fmt.Sprint("address ", b.Addr)
	}
	if b.kind == indexBlock {
		return place
	}
	return fmt.Sprintf("elements %d to %d, %s", b.First, b.First+b.Count-1, place)
}

// blockValue is read only when it is opened, since a super block's row would else read all its blocks.
func blockValue(b Block) types.Value {
	if b.Addr == Undefined {
		return types.Text{Type: string(b.kind), Text: b.Describe()}
	}
	load := func() types.Value {
		contents, err := b.Read()
		if err != nil {
			return listing{fields: []types.Field{{Name: "[error]", Value: unreadable(err)}}}
		}
		chunks, blocks := contents.Chunks, contents.Blocks
		var first int64
		if len(chunks) > 0 {
			first = int64(b.First)
		}
		return listing{
			first: first, length: len(chunks) + len(blocks), fields: []types.Field{{Name: "Size", Value: plain(contents.Size)}},
			name: func(i int) string {
				if i < len(chunks) {
					return types.IndexName(int64(chunks[i].Index))
				}
				return blocks[i-len(chunks)].Name
			},
			item: func(i int) types.Value {
				if i < len(chunks) {
					return chunkValue(chunks[i])
				}
				return blockValue(blocks[i-len(chunks)])
			},
		}
	}
	return types.Deferred{Type: string(b.kind), Summary: b.Describe(), Load: func(types.Task) (types.Value, error) { return load(), nil }}
}

func chunkValue(chunk Chunk) types.Value {
	value := listing{kind: "chunk", summary: chunk.String()}
	if chunk.Address != Undefined {
		value.fields = []types.Field{
			{Name: "coordinates", Value: plain(tuple(chunk.Offset))}, {Name: "address", Value: plain(chunk.Address)},
			{Name: "size", Value: plain(chunk.Size)}, {Name: "filter mask", Value: plain(chunk.FilterMask)},
		}
	}
	return value
}
