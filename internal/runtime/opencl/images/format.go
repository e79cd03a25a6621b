package images

import (
	"fmt"
	"slices"

	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/vectors"
)

// format is how a pixel is stored.
type format struct {
	order, dataType string
	// pixel is a number, or a vector with a lane for each channel.
	pixel types.Type
}

var orders = map[int32]string{
	0x10B0: "CL_R", 0x10B1: "CL_A", 0x10B2: "CL_RG", 0x10B3: "CL_RA",
	0x10B4: "CL_RGB", 0x10B5: "CL_RGBA", 0x10B6: "CL_BGRA", 0x10B7: "CL_ARGB",
	0x10B8: "CL_INTENSITY", 0x10B9: "CL_LUMINANCE", 0x10BA: "CL_Rx", 0x10BB: "CL_RGx",
	0x10BC: "CL_RGBx", 0x10BD: "CL_DEPTH", 0x10BF: "CL_sRGB", 0x10C0: "CL_sRGBx",
	0x10C1: "CL_sRGBA", 0x10C2: "CL_sBGRA", 0x10C3: "CL_ABGR",
}

// dataTypes has the number that each is stored as. A packed one holds all its channels in one.
var dataTypes = map[int32]struct{ name, stored string }{
	0x10D0: {"CL_SNORM_INT8", "char"},
	0x10D1: {"CL_SNORM_INT16", "short"},
	0x10D2: {"CL_UNORM_INT8", "uchar"},
	0x10D3: {"CL_UNORM_INT16", "ushort"},
	0x10D4: {"CL_UNORM_SHORT_565", "ushort"},
	0x10D5: {"CL_UNORM_SHORT_555", "ushort"},
	0x10D6: {"CL_UNORM_INT_101010", "uint"},
	0x10D7: {"CL_SIGNED_INT8", "char"},
	0x10D8: {"CL_SIGNED_INT16", "short"},
	0x10D9: {"CL_SIGNED_INT32", "int"},
	0x10DA: {"CL_UNSIGNED_INT8", "uchar"},
	0x10DB: {"CL_UNSIGNED_INT16", "ushort"},
	0x10DC: {"CL_UNSIGNED_INT32", "uint"},
	0x10DD: {"CL_HALF_FLOAT", "half"},
	0x10DE: {"CL_FLOAT", "float"},
}

// formatOf takes the number of channels from the header, since PoCL lays the pixels out by that.
func formatOf(h header) (format, error) {
	order, dataType := orders[h.Order], dataTypes[h.DataType]
	if order == "" || dataType.name == "" {
		return format{}, fmt.Errorf("channel order %#x with data type %#x is no known format", uint32(h.Order), uint32(h.DataType))
	}
	channel := number(dataType.stored)
	if uint64(h.ChannelSize) != channel.Size() || !slices.Contains([]int32{1, 2, 4}, h.Channels) {
		return format{}, fmt.Errorf("%d channels of %d bytes do not fit %s, %s", h.Channels, h.ChannelSize, order, dataType.name)
	}
	if h.Channels == 1 {
		return format{order, dataType.name, channel}, nil
	}
	return format{order, dataType.name, vectors.Type{Element: channel, Lanes: int(h.Channels)}}, nil
}

// number requires the name of one of OpenCL C's.
func number(name string) types.Type {
	i := slices.IndexFunc(vectors.Elements, func(t types.Type) bool { return t.Name() == name })
	return vectors.Elements[i]
}
