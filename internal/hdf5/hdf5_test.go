package hdf5

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dap-numba/dap-numba/internal/testenv"
	"github.com/dap-numba/dap-numba/types"
)

// written is what testdata/make_files.py says of a file.
type written struct {
	Name     string
	Members  int
	Datasets []writtenDataset
	data     []byte
}

type writtenDataset struct {
	Path      string
	Header    []string
	Addresses []uint64
	Contents  []struct {
		Offset []uint64
		Mask   uint32
		Bytes  string
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func makeFiles(t testing.TB, stack testenv.Stack, which string) map[string]written {
	stack.Require(t)
	testenv.Missing(t, exec.Command(stack.Python, "-c", "import h5py").Run(), "h5py")
	command := exec.Command(stack.Python, must(filepath.Abs("testdata/make_files.py")), which)
	command.Dir, command.Stderr = t.TempDir(), os.Stderr
	var files []written
	if err := json.Unmarshal(must(command.Output()), &files); err != nil {
		t.Fatal(err)
	}
	byName := map[string]written{}
	for _, file := range files {
		file.data = must(os.ReadFile(filepath.Join(command.Dir, file.Name)))
		byName[file.Name] = file
	}
	return byName
}

func openBytes(data []byte) (*File, error) { return Open(bytes.NewReader(data), int64(len(data))) }

func TestAgainstHDF5(t *testing.T) {
	for _, stack := range testenv.Stacks {
		t.Run(stack.Name, func(t *testing.T) {
			t.Parallel()
			files := makeFiles(t, stack, "all")
			for _, file := range files {
				t.Run(file.Name, func(t *testing.T) { compareFile(t, file) })
			}
			t.Run("the last of a million chunks", func(t *testing.T) { openLastChunk(t, files["latest.h5"]) })
			t.Run("damage", func(t *testing.T) { damage(t, files["small.h5"].data) })
		})
	}
}

func compareFile(t *testing.T, want written) {
	file := must(openBytes(want.data))
	found := slices.Collect(file.Datasets())
	if len(found) != len(want.Datasets) || len(found) == 0 {
		t.Fatalf("found %v, want %d datasets", found, len(want.Datasets))
	}
	group, err := file.Find("old")
	if err != nil {
		group = must(file.Root())
	}
	if links := must(group.Links()); len(links) != want.Members {
		t.Errorf("%d members, want %d", len(links), want.Members)
	}
	for _, dataset := range want.Datasets {
		array := must(must(must(file.Find(dataset.Path)).Dataset()).Array())
		compareChunks(t, want.data, array, dataset)
		if dataset.Header == nil {
			testenv.Missing(t, exec.ErrNotFound, "h5debug")
		}
		var header []string
		for _, property := range array.Properties() {
			header = append(header, fmt.Sprint(property.Value))
		}
		if diff := cmp.Diff(dataset.Header, header); diff != "" {
			t.Errorf("%s: %s", dataset.Path, diff)
		}
	}
}

func compareChunks(t *testing.T, data []byte, array *Array, want writtenDataset) {
	var addresses []uint64
	byOffset := map[string]Chunk{}
	for chunk, err := range array.Allocated() {
		addresses, byOffset[tuple(chunk.Offset)] = append(addresses, must(chunk, err).Address), chunk
	}
	if !slices.Equal(addresses, want.Addresses) || len(byOffset) != len(want.Contents) {
		t.Fatalf("%s: the addresses are %.5v, want %.5v", want.Path, addresses[:2], want.Addresses[:2])
	}
	for _, content := range want.Contents {
		chunk := byOffset[tuple(content.Offset)]
		if hex.EncodeToString(data[chunk.Address:][:chunk.Size]) != content.Bytes || chunk.FilterMask != content.Mask {
			t.Fatalf("%s: chunk %v is %v", want.Path, content.Offset, chunk)
		}
	}
}

type countingReader struct {
	io.ReaderAt
	bytes int
}

func (r *countingReader) ReadAt(buf []byte, offset int64) (int, error) {
	r.bytes += len(buf)
	return r.ReaderAt.ReadAt(buf, offset)
}

// show does what the adapter does for a row that is opened.
func show(node types.Node) []types.Node {
	rows := must(node.Children(types.Client{}, types.Page{}))
	for _, row := range rows {
		_, _ = types.Summary(row.Value, types.Style{}), row.Expandable()
	}
	return rows
}

// search opens the rows on a path, and whatever ranges lie between them.
func search(node types.Node, path []string) (types.Node, bool) {
	if len(path) == 0 {
		return node, true
	}
	for _, row := range slices.Backward(show(node)) {
		if row.Name == path[0] {
			return search(row, path[1:])
		}
		if strings.Contains(row.Name, ":") {
			if found, ok := search(row, path); ok {
				return found, true
			}
		}
	}
	return node, false
}

func openLastChunk(t *testing.T, want written) {
	reader := &countingReader{ReaderAt: bytes.NewReader(want.data)}
	root := types.Root("", "", must(Open(reader, int64(len(want.data)))).Tree())
	row, ok := search(root, []string{"sparse", "Extensible array", "Index block", "Super block 15", "Data block 116", "Page 0", "[999999]", "address"})
	addresses := want.Datasets[slices.IndexFunc(want.Datasets, func(d writtenDataset) bool { return d.Path == "/sparse" })].Addresses
	if got := types.Summary(row.Value, types.Style{}); !ok || got != fmt.Sprint(addresses[len(addresses)-1]) || reader.bytes >= 1e6 {
		t.Errorf("%s is %s, after reading %d bytes", row.Name, got, reader.bytes)
	}
	t.Logf("%d bytes", reader.bytes)
}

// readAll gives the number of chunks that can be read, and every error on the way.
func readAll(data []byte) (chunks int, errs []string) {
	file, err := openBytes(data)
	if err != nil {
		return 0, []string{err.Error()}
	}
	for _, row := range show(types.Root("", "", file.Tree())) {
		show(row)
	}
	for found := range file.Datasets() {
		var array *Array
		if found.Err == nil && found.Dataset.IsExtensible {
			array, found.Err = found.Dataset.Array()
		}
		if found.Err != nil {
			errs = append(errs, found.Err.Error())
		} else if array != nil {
			for _, err := range array.Allocated() {
				if chunks++; err != nil {
					chunks, errs = chunks-1, append(errs, err.Error())
				}
			}
		}
	}
	return chunks, errs
}

func damage(t *testing.T, data []byte) {
	whole, _ := readAll(data)
	for signature, lost := range map[string]int{"EADB": 16, "EASB": 16, "EAIB": 260, "EAHD": 260, "BTLF": whole, "FHDB": whole, "FRHP": whole, "OHDR": whole} {
		at, corrupt := bytes.Index(data, []byte(signature)), slices.Clone(data)
		corrupt[at+20] ^= 1
		chunks, errs := readAll(corrupt)
		if chunks != whole-lost || len(errs) != 1 || !strings.Contains(errs[0], fmt.Sprintf("at offset %d: its checksum is wrong", at)) {
			t.Errorf("%s: %d of %d chunks, with errors %q", signature, chunks, whole, errs)
		}
	}
	for length := 0; length < len(data); length += 97 {
		if chunks, errs := readAll(data[:length]); chunks < whole && len(errs) == 0 {
			t.Errorf("cut to %d bytes, it lost chunks without a word", length)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, file := range makeFiles(f, testenv.New, "small") {
		f.Add(file.data)
	}
	checksChecksums = false // or almost no change would get past them
	f.Cleanup(func() { checksChecksums = true })
	f.Fuzz(func(t *testing.T, data []byte) {
		if chunks, _ := readAll(data); chunks > len(data)*len(data) {
			t.Errorf("%d chunks in %d bytes", chunks, len(data))
		}
	})
}
