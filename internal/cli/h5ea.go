package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/dap-numba/dap-numba/internal/hdf5"
	"github.com/dap-numba/dap-numba/types"
)

// dump writes what can be read of a file, and reports the rest as it goes.
type dump struct {
	chunks, json bool
	out          io.Writer
	damaged      bool
}

func h5eaCommand() *cobra.Command {
	var d dump
	command := &cobra.Command{
		Use:   "h5ea FILE [DATASET]",
		Short: "Show the extensible arrays that index an HDF5 file's chunks",
		Long: `List the datasets of an HDF5 file whose chunks are indexed by an extensible array,
or show one's header and index block. The file is never locked or written, so a
writer may have it open. The exit status is 1 if a part could not be read.`,
		Example: "  dap-numba h5ea run.h5\n  dap-numba h5ea run.h5 /fields/energy --chunks --json",
		Args:    cobra.RangeArgs(1, 2),
		RunE:    func(_ *cobra.Command, args []string) error { return d.run(args[0], args[1:]) },
	}
	command.Flags().BoolVar(&d.chunks, "chunks", false, "list the dataset's allocated chunks, in index order")
	command.Flags().BoolVar(&d.json, "json", false, "write one JSON object a line")
	return command
}

func (d *dump) run(path string, dataset []string) error {
	if d.chunks && len(dataset) == 0 {
		return errors.New("--chunks needs a DATASET")
	}
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", path)
	}
	if err != nil {
		return err
	}
	handle, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = handle.Close() }() // it was only read
	buffered := bufio.NewWriter(os.Stdout)
	d.out = buffered
	file, err := hdf5.Open(handle, info.Size())
	if err == nil && len(dataset) == 0 {
		d.list(file)
	} else if err == nil {
		err = d.show(file, dataset[0])
	}
	if err = cmp.Or(buffered.Flush(), err); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if d.damaged {
		return exitStatus(1)
	}
	return nil
}

func (d *dump) report(err error) {
	d.damaged = true
	fmt.Fprintln(os.Stderr, "dap-numba:", types.Printable(err.Error()))
}

// The buffer keeps a write's error for its Flush.
func (d *dump) printf(format string, args ...any) { _, _ = fmt.Fprintf(d.out, format, args...) }
func (d *dump) encode(value any)                  { _ = json.NewEncoder(d.out).Encode(value) }

func (d *dump) list(file *hdf5.File) {
	listed := 0
	for found := range file.Datasets() {
		switch {
		case found.Err != nil:
			d.report(fmt.Errorf("%s: %w", found.Path, found.Err))
			continue
		case !found.Dataset.IsExtensible:
			continue
		case d.json:
			d.encode(map[string]any{"path": found.Path, "shape": found.Dataset.Shape})
		default:
			d.printf("%s\n", types.Printable(found.Path))
		}
		listed++
	}
	if listed == 0 && !d.damaged {
		fmt.Fprintln(os.Stderr, `No dataset has an extensible array. That takes one unlimited dimension and, in h5py, libver="latest".`)
	}
}

func (d *dump) show(file *hdf5.File, path string) error {
	object, err := file.Find(path)
	if err != nil {
		return err
	}
	if !object.IsDataset() {
		return fmt.Errorf("%s is not a dataset", path)
	}
	dataset, err := object.Dataset()
	switch {
	case err != nil:
		return err
	case !dataset.IsExtensible:
		return fmt.Errorf("%s has no extensible array: it is %s", path, dataset.Storage)
	case !dataset.IsWritten():
		fmt.Fprintln(os.Stderr, "The dataset has no chunks on disk: none is written, or the file is not flushed yet.")
		return nil
	}
	array, err := dataset.Array()
	if err == nil && d.chunks {
		d.listChunks(array)
	} else if err == nil {
		d.describe(array)
	}
	return err
}

func (d *dump) listChunks(array *hdf5.Array) {
	for chunk, err := range array.Allocated() {
		switch {
		case err != nil:
			d.report(err)
		case d.json:
			d.encode(chunk)
		default:
			d.printf("[%d] %v\n", chunk.Index, chunk)
		}
	}
}

func (d *dump) describe(array *hdf5.Array) {
	d.section("Header", array.Properties())
	contents, err := array.IndexBlock().Read()
	if err != nil {
		d.report(err)
		return
	}
	properties := []hdf5.Property{{Label: "Size", Value: contents.Size}}
	for _, chunk := range contents.Chunks {
		properties = append(properties, hdf5.Property{Label: fmt.Sprint("Element ", chunk.Index), Value: chunk.String()})
	}
	for _, block := range contents.Blocks {
		if block.Addr != hdf5.Undefined {
			properties = append(properties, hdf5.Property{Label: block.Name, Value: block.Describe()})
		}
	}
	d.section("Index block", properties)
}

func (d *dump) section(title string, properties []hdf5.Property) {
	if d.json {
		object := map[string]any{}
		for _, property := range properties {
			object[property.Label] = property.Value
		}
		d.encode(map[string]any{title: object})
		return
	}
	d.printf("%s\n", title)
	table := tabwriter.NewWriter(d.out, 0, 0, 2, ' ', 0)
	for _, property := range properties {
		_, _ = fmt.Fprintf(table, "  %s:\t%v\n", property.Label, property.Value)
	}
	_ = table.Flush() // into the buffer
}
