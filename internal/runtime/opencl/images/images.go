// Package images decodes the images and samplers of PoCL's CPU device, whose layouts are the same in
// versions 3.1 to 7.1.
//
// An image shows what is stored, not what read_imagef would make of it: its channels are in their
// own order, and normalised integers stay integers.
package images

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/dap-numba/dap-numba/types"
)

// axis is a direction in an image, by the name of its length.
type axis string

const (
	width     axis = "width"
	height    axis = "height"
	depth     axis = "depth"
	arraySize axis = "array_size"
)

// axesOf has the outermost first, as in indexing.
var axesOf = map[string][]axis{
	"image1d_t":        {width},
	"image1d_buffer_t": {width},
	"image1d_array_t":  {arraySize, width},
	"image2d_t":        {height, width},
	"image2d_array_t":  {arraySize, height, width},
	"image3d_t":        {depth, height, width},
}

// TypeNamed gives the type of a variable that holds an image or a sampler.
func TypeNamed(name string) (types.Type, bool) {
	layout := types.Layout{Label: name, Bytes: 8}
	if name == "sampler_t" {
		return samplerType{layout}, true
	}
	if axes, ok := axesOf[name]; ok {
		return imageType{layout, axes}, true
	}
	return nil, false
}

// imageType is a pointer to a header.
type imageType struct {
	types.Layout
	axes []axis
}

// header is PoCL's dev_image_t.
type header struct {
	Data                            uint64
	Width, Height, Depth, ArraySize int32
	RowPitch, SlicePitch            int32
	_, _                            int32 // mip levels and samples, which PoCL leaves unset
	Order, DataType                 int32
	Channels, ChannelSize           int32
}

func (t imageType) At(mem types.Memory, addr uint64) types.Value {
	value, err := t.read(mem, addr)
	if err != nil {
		return types.Unavailablef(t, "%v", err)
	}
	return value
}

func (t imageType) read(mem types.Memory, addr uint64) (image, error) {
	h, err := readHeader(mem, addr)
	if err != nil {
		return image{}, err
	}
	f, err := formatOf(h)
	if err != nil {
		return image{}, err
	}
	view := types.Strided{Memory: mem, Addr: h.Data, Element: f.pixel}
	for _, a := range t.axes {
		length, stride := h.along(a, f.pixel)
		view.Shape, view.Strides = append(view.Shape, length), append(view.Strides, stride)
	}
	return image{pixels{view}, t, f}, checkExtent(view)
}

func readHeader(mem types.Memory, addr uint64) (h header, err error) {
	pointer, err := types.ReadUint(mem, addr, 8)
	if err != nil {
		return h, err
	}
	data := make([]byte, binary.Size(h))
	if err := mem.ReadMemory(data, pointer); err != nil {
		return h, err
	}
	_, err = binary.Decode(data, binary.LittleEndian, &h)
	return h, err
}

func (h header) along(a axis, pixel types.Type) (length, stride int64) {
	switch a {
	case width:
		return int64(h.Width), int64(pixel.Size())
	case height:
		return int64(h.Height), int64(h.RowPitch)
	case depth:
		return int64(h.Depth), int64(h.SlicePitch)
	}
	return int64(h.ArraySize), int64(h.SlicePitch)
}

// checkExtent refuses pixels that overlap, or that end where there is no memory.
func checkExtent(view types.Strided) error {
	size := int64(view.Element.Size())
	for i := len(view.Shape) - 1; i >= 0; i-- {
		if view.Shape[i] < 1 || view.Strides[i] < size {
			return errors.New("its size and pitches are not an image's")
		}
		size += (view.Shape[i] - 1) * view.Strides[i]
	}
	var last [1]byte
	if view.Memory.ReadMemory(last[:], view.Addr+uint64(size)-1) != nil {
		return fmt.Errorf("its %d bytes at %#x cannot be read", size, view.Addr)
	}
	return nil
}
