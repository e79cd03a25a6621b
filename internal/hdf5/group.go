package hdf5

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Link is a name in a group.
type Link struct {
	Name string
	Addr uint64 // Undefined unless it is a hard link
	// Target is a soft link's path. It is empty for a link into another file.
	Target string
}

// Links lists a group by name. With an error, it gives those that could be read.
func (o *Object) Links() (links []Link, err error) {
	if o.has(symbolTableMessage) {
		links, err = o.file.symbolTable(o.message(symbolTableMessage))
	} else {
		links, err = o.newLinks()
	}
	slices.SortFunc(links, func(a, b Link) int { return strings.Compare(a.Name, b.Name) })
	return links, err
}

// newLinks reads link messages, which lie in the header, or in a heap if they are many.
func (o *Object) newLinks() (links []Link, err error) {
	info := o.message(linkInfoMessage)
	info.version(0)
	info.skip(8 * (info.byte() & 1))
	messages := slices.Clone(o.messages[linkMessage])
	if heapAddr, indexAddr := info.address(), info.address(); heapAddr != Undefined && info.err == nil {
		const hashSize = 4
		heap := o.file.fractalHeap(heapAddr)
		err = o.file.walkTree(indexAddr, func(record *decoder) {
			record.skip(hashSize)
			messages = append(messages, *heap.object(record))
		})
	}
	for _, message := range messages {
		if link := readLink(&message); message.err == nil {
			links = append(links, link)
		}
		err = cmp.Or(err, message.err)
	}
	return links, cmp.Or(info.err, err)
}

func readLink(d *decoder) Link {
	const hasOrder, hasKind, hasCharset, hard, soft = 0x04, 0x08, 0x10, 0, 1
	d.version(1)
	flags, kind := d.byte(), hard
	if flags&hasKind != 0 {
		kind = d.byte()
	}
	d.skip(8*(flags&hasOrder/hasOrder) + flags&hasCharset/hasCharset)
	link := Link{Name: string(d.take(bounds(d.uint(1 << (flags & 3))))), Addr: Undefined}
	switch kind {
	case hard:
		link.Addr = d.address()
	case soft:
		link.Target = string(d.take(int(d.uint(2))))
	}
	return link
}

// symbolTable reads an old group: a version 1 B-tree whose leaves name strings in a local heap.
func (f *File) symbolTable(message *decoder) (links []Link, err error) {
	root, heap := message.address(), f.at("local heap", message.address())
	heap.signature("HEAP")
	heap.skip(4)
	size, _, names := heap.length(), heap.length(), f.at("local heap's data", heap.address())
	text := names.take(bounds(size))
	if err := cmp.Or(message.err, heap.err, names.err); err != nil {
		return nil, err
	}
	walk := symbolWalk{file: f, names: text, seen: visits{}}
	walk.node(root, -1)
	return walk.links, walk.err
}

type symbolWalk struct {
	file  *File
	names []byte
	seen  visits
	links []Link
	err   error // the first
}

func (w *symbolWalk) note(d *decoder) { w.err = cmp.Or(w.err, d.err) }

// node takes the level that its parent implies, which bounds the recursion, or -1 for the root.
func (w *symbolWalk) node(addr uint64, expected int) {
	d := w.file.at("group B-tree node", addr)
	defer w.note(d)
	w.seen.enter(d)
	d.signature("TREE")
	d.skip(1)
	level, children := d.byte(), d.uint(2)
	d.require(expected < 0 || level == expected, "it is at level %d, not %d", level, expected)
	d.skip(2 * w.file.offsetSize)
	for ; children > 0; children-- {
		d.length() // the key
		switch child := d.address(); {
		case d.err != nil:
			return
		case level > 0:
			w.node(child, level-1)
		default:
			w.leaf(child)
		}
	}
}

func (w *symbolWalk) leaf(addr uint64) {
	const softLink = 2
	d := w.file.at("symbol table node", addr)
	defer w.note(d)
	w.seen.enter(d)
	d.signature("SNOD")
	d.skip(2)
	name := func(offset uint64) string {
		d.require(offset < uint64(len(w.names)), "a name lies outside the heap")
		text, _, _ := bytes.Cut(w.names[min(offset, uint64(len(w.names))):], []byte{0})
		return string(text)
	}
	for count := d.uint(2); count > 0 && d.err == nil; count-- {
		link := Link{Name: name(d.length()), Addr: d.address()}
		kind, _, target := d.uint(4), d.uint(4), d.part(d.what, 16).uint(4)
		if kind == softLink {
			link.Addr, link.Target = Undefined, name(target)
		}
		if d.err == nil {
			w.links = append(w.links, link)
		}
	}
}

// Find follows a path from the root, through soft links too.
func (f *File) Find(path string) (*Object, error) {
	const mostSoftLinks = 16
	object, err := f.Root()
	names, followed := strings.Split(path, "/"), 0
	for ; err == nil && len(names) > 0; names = names[1:] {
		if names[0] == "" || names[0] == "." {
			continue
		}
		var link Link
		switch link, err = object.link(names[0]); {
		case err != nil:
		case link.Addr != Undefined:
			object, err = f.Object(link.Addr)
		case link.Target == "":
			err = fmt.Errorf("%q is a link into another file", link.Name)
		case followed == mostSoftLinks:
			err = fmt.Errorf("%q is part of a cycle of soft links", link.Name)
		default:
			names, followed = slices.Concat(names[:1], strings.Split(link.Target, "/"), names[1:]), followed+1
			if link.Target[0] == '/' {
				object, err = f.Root()
			}
		}
	}
	return object, err
}

func (o *Object) link(name string) (Link, error) {
	if !o.IsGroup() {
		return Link{}, fmt.Errorf("what comes before %q is not a group", name)
	}
	links, err := o.Links()
	if i := slices.IndexFunc(links, func(link Link) bool { return link.Name == name }); i >= 0 {
		return links[i], nil
	}
	return Link{}, errors.Join(fmt.Errorf("there is nothing named %q", name), err)
}
