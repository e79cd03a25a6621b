package images

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/typestest"
)

// The values of CL/cl.h.
const (
	clR, clRG, clBGRA                           = 0x10B0, 0x10B2, 0x10B6
	clUnormInt8, clSignedInt16, clHalf, clFloat = 0x10D2, 0x10D8, 0x10DD, 0x10DE
)

// devImage has the integers of dev_image_t, in the order of PoCL's pocl_image_types.h.
type devImage struct {
	width, height, depth, arraySize, rowPitch, slicePitch, _, _, order, dataType, channels, size int32
}

// stored lays out a variable, the header that it points to, and the pixels.
func stored(name string, h devImage, data []byte) types.Value {
	const base = 0x10000
	memory, _ := binary.Append(nil, binary.LittleEndian, [2]uint64{base + 8, base + 64})
	memory, _ = binary.Append(memory, binary.LittleEndian, h)
	typ, _ := TypeNamed(name)
	return typ.At(types.Bytes{Base: base, Data: append(memory, data...)}, base)
}

// counting is bytes that hold their own offsets.
func counting(size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(i)
	}
	return data
}

func show(value types.Value) string { return types.Summary(value, types.Style{}) }

func TestEachKindFollowsItsPitches(t *testing.T) {
	h := devImage{width: 2, height: 2, depth: 2, arraySize: 3, rowPitch: 3, slicePitch: 10, order: clR, dataType: clUnormInt8, channels: 1, size: 1}
	for name, want := range map[string]string{
		"image1d_t":        "2 CL_R CL_UNORM_INT8 [0, 1]",
		"image1d_buffer_t": "2 CL_R CL_UNORM_INT8 [0, 1]",
		"image1d_array_t":  "2×3 CL_R CL_UNORM_INT8 [[0, 1], [10, 11], [20, 21]]",
		"image2d_t":        "2×2 CL_R CL_UNORM_INT8 [[0, 1], [3, 4]]",
		"image2d_array_t":  "2×2×3 CL_R CL_UNORM_INT8 [[[0, 1], [3, 4]], [[10, 11], [13, 14]], [[20, 21], [23, 24]]]",
		"image3d_t":        "2×2×2 CL_R CL_UNORM_INT8 [[[0, 1], [3, 4]], [[10, 11], [13, 14]]]",
	} {
		if value := stored(name, h, counting(25)); show(value) != want || value.TypeName() != name {
			t.Errorf("%s: got %s, want %s", name, show(value), want)
		}
	}
	if _, ok := TypeNamed("image2d_depth_t"); ok {
		t.Error("PoCL's CPU device has no depth images")
	}
}

func TestChannelsShowAsStored(t *testing.T) {
	for want, c := range map[string]struct {
		h    devImage
		data []byte
	}{
		"1 CL_BGRA CL_UNORM_INT8 [(1, 2, 3, 255)]": {devImage{order: clBGRA, dataType: clUnormInt8, channels: 4, size: 1}, []byte{1, 2, 3, 255}},
		"1 CL_RG CL_SIGNED_INT16 [(-1, 256)]":      {devImage{order: clRG, dataType: clSignedInt16, channels: 2, size: 2}, []byte{255, 255, 0, 1}},
		"1 CL_R CL_HALF_FLOAT [1.5]":               {devImage{order: clR, dataType: clHalf, channels: 1, size: 2}, []byte{0, 0x3e}},
		"1 CL_R CL_FLOAT [-2.0]":                   {devImage{order: clR, dataType: clFloat, channels: 1, size: 4}, []byte{0, 0, 0, 0xc0}},
	} {
		c.h.width = 1
		if got := show(stored("image1d_t", c.h, c.data)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

var padded = devImage{width: 3, height: 2, depth: 2, rowPitch: 16, slicePitch: 48, order: clBGRA, dataType: clUnormInt8, channels: 4, size: 1}

func open(t *testing.T, node types.Node, path ...string) types.Node {
	t.Helper()
	for _, name := range path {
		children, err := node.Children(types.Client{}, types.Page{})
		i := slices.IndexFunc(children, func(child types.Node) bool { return child.Name == name })
		if i < 0 {
			t.Fatalf("%s has no %s: %v", node.Name, name, err)
		}
		node = children[i]
	}
	return node
}

func TestRows(t *testing.T) {
	root := types.Root("im", "im", stored("image3d_t", padded, counting(96)))
	for path, want := range map[string]string{
		"[1] [1] [2]":          "(72, 73, 74, 75)",
		"[1] [0]":              "uchar4[3] [(48, 49, 50, 51), (52, 53, 54, 55), (56, 57, 58, 59)]",
		"[info]":               "uchar4[2][2][3]",
		"[info] width":         "3",
		"[info] row_pitch":     "16",
		"[info] slice_pitch":   "48",
		"[info] channel_order": "CL_BGRA",
		"[stats] max":          "75 at [1][1][2].w", // the padding holds more
		"[0] [stats] max":      "27 at [1][2].w",
	} {
		if got := show(open(t, root, strings.Fields(path)...).Value); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
	for _, i := range []int64{-1, 2} {
		if _, err := root.Value.(types.Indexer).Index(i); err == nil {
			t.Errorf("there is a slice %d", i)
		}
	}
}

func TestTheViewerGetsChannelsAsTheLastAxis(t *testing.T) {
	numbers, ok := types.NumbersOf(stored("image2d_t", padded, counting(32)))
	if !ok || numbers.DType.String() != "uint8" || !slices.Equal(numbers.Shape, []int64{2, 3, 4}) || !slices.Equal(numbers.Strides, []int64{16, 4, 1}) {
		t.Errorf("got %v, %v", numbers, ok)
	}
}

func TestOneChannel(t *testing.T) {
	channel, _ := types.Member(stored("image2d_t", padded, counting(32)), "z")
	if got := show(channel); got != "uchar[2][3] [[2, 6, 10], [18, 22, 26]]" {
		t.Errorf("got %s", got)
	}
	if got := show(open(t, types.Root("z", "z", channel), "[1]", "[2]").Value); got != "26" {
		t.Errorf("got %s", got)
	}
}

func TestAGarbageHeaderIsUnavailable(t *testing.T) {
	for name, spoil := range map[string]func(*devImage){
		"no width":           func(h *devImage) { h.width = 0 },
		"a negative height":  func(h *devImage) { h.height = -1 },
		"overlapping rows":   func(h *devImage) { h.rowPitch = 8 },
		"overlapping slices": func(h *devImage) { h.slicePitch = 16 },
		"beyond the memory":  func(h *devImage) { h.depth = 1<<31 - 1 },
		"an unknown order":   func(h *devImage) { h.order = 7 },
		"an unknown type":    func(h *devImage) { h.dataType = 7 },
		"too many channels":  func(h *devImage) { h.channels = 1 << 20 },
		"the wrong size":     func(h *devImage) { h.size = 2 },
	} {
		h := padded
		spoil(&h)
		if got := show(stored("image3d_t", h, counting(96))); !strings.HasPrefix(got, "<unavailable: ") {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestSamplers(t *testing.T) {
	typ, _ := TypeNamed("sampler_t")
	for bits, want := range map[uint64]string{
		0x12:         "CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST",
		0x29:         "CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR",
		0x04:         "CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP",
		0x1a:         "<unavailable: 0x1a is not a sampler>",
		0x30:         "<unavailable: 0x30 is not a sampler>",
		1<<40 | 0x12: "<unavailable: 0x10000000012 is not a sampler>",
	} {
		if got := show(typ.At(types.Bytes{Data: binary.LittleEndian.AppendUint64(nil, bits)}, 0)); got != want {
			t.Errorf("%#x: got %s, want %s", bits, got, want)
		}
	}
}

func TestGarbageGivesShortRows(t *testing.T) {
	var all []types.Type
	for _, name := range append(slices.Sorted(maps.Keys(axesOf)), "sampler_t") {
		typ, _ := TypeNamed(name)
		all = append(all, typ)
	}
	typestest.Check(t, all)
}
