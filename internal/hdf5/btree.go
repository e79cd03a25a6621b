package hdf5

import "cmp"

// treeWalk goes through a version 2 B-tree.
type treeWalk struct {
	file       *File
	recordSize int
	// A child's pointer gives its count of records, then the total under it, whose size varies with its depth.
	countSize  int
	totalSizes []int
	seen       visits
	visit      func(record *decoder)
	err        error // the first
}

// walkTree visits every record that can be read, in no order.
func (f *File) walkTree(addr uint64, visit func(record *decoder)) error {
	const nodeOverhead, deepest = 10, 16
	d := f.at("B-tree header", addr)
	d.signature("BTHD")
	d.version(0)
	d.skip(1)
	nodeSize, recordSize, depth := d.uint(4), d.uint(2), int(d.uint(2))
	d.skip(2)
	root, count, _ := d.address(), d.uint(2), d.length()
	d.checksum()
	d.require(recordSize > 0 && nodeSize > nodeOverhead+recordSize && depth <= deepest, "its sizes make no sense")
	if d.err != nil || root == Undefined {
		return d.err
	}
	total := (nodeSize - nodeOverhead) / recordSize
	w := &treeWalk{file: f, recordSize: int(recordSize), countSize: bytesFor(total), totalSizes: []int{0}, seen: visits{}, visit: visit}
	for below := range depth {
		pointerSize := uint64(f.offsetSize + w.countSize + w.totalSizes[below])
		records := (nodeSize - nodeOverhead - pointerSize) / (recordSize + pointerSize)
		total = (records+1)*total + records
		w.totalSizes = append(w.totalSizes, bytesFor(total))
	}
	w.node(root, bounds(count), depth)
	return w.err
}

func (w *treeWalk) node(addr uint64, count, depth int) {
	d, signature, pointerBytes := w.file.at("B-tree node", addr), "BTLF", 0
	if depth > 0 {
		signature, pointerBytes = "BTIN", (count+1)*(w.file.offsetSize+w.countSize+w.totalSizes[depth-1])
	}
	w.seen.enter(d)
	d.signature(signature)
	d.skip(2)
	records := d.part(d.what, count*w.recordSize)
	pointers := checked(d, pointerBytes)
	if d.err != nil {
		w.err = cmp.Or(w.err, d.err)
		return
	}
	for range count {
		w.visit(records.part("B-tree record", w.recordSize))
	}
	for pointers.err == nil && pointers.left() > 0 {
		child, childCount, _ := pointers.address(), pointers.uint(w.countSize), pointers.uint(w.totalSizes[depth-1])
		w.node(child, bounds(childCount), depth-1)
	}
}
