package llvm

import (
	"regexp"
	"strconv"
	"strings"
)

// Signature is what the name of an overloaded function says of it.
type Signature struct {
	Name       string
	Parameters []Parameter
}

// Parameter describes a number or a vector, or what a pointer points to. Its LaneSize is 0 for any other type.
type Parameter struct {
	Lanes, LaneSize    int
	IsFloat, IsPointer bool
}

// Stride gives a vector of three the room of four.
func (p Parameter) Stride() int {
	if p.Lanes == 3 {
		return 4 * p.LaneSize
	}
	return p.Lanes * p.LaneSize
}

var (
	mangledPart = regexp.MustCompile(`^(?:U?(\d+)|Dv(\d+)_|S\d*_|Dh|DF16_|.)`)
	laneSizes   = map[string]int{"b": 1, "a": 1, "c": 1, "h": 1, "s": 2, "t": 2, "i": 4, "j": 4, "l": 8, "m": 8, "Dh": 2, "DF16_": 2, "f": 4, "d": 8}
)

// Demangle reads the name of one of OpenCL's built-in functions. Any other has no parameters.
//
// Where a name refers back to a type, that is taken to be the first vector or pointee, as it is in all of those.
func Demangle(global string) Signature {
	rest, isMangled := strings.CutPrefix(global, "@_Z")
	if !isMangled {
		return Signature{Name: strings.TrimPrefix(global, "@")}
	}
	var signature Signature
	var repeated Parameter
	next := Parameter{Lanes: 1}
	for rest != "" {
		part := mangledPart.FindStringSubmatch(rest)
		word := part[0]
		length, _ := strconv.Atoi(part[1])
		end := min(len(word)+length, len(rest))
		spelled := rest[len(word):end]
		rest = rest[end:]
		switch {
		case signature.Name == "":
			signature.Name = spelled
			continue
		case word == "P":
			next.IsPointer = true
			continue
		case word == "K" || word == "V" || word == "r" || word[0] == 'U':
			continue
		case part[2] != "":
			next.Lanes, _ = strconv.Atoi(part[2])
			continue
		case word[0] == 'S':
			next.Lanes, next.LaneSize, next.IsFloat = repeated.Lanes, repeated.LaneSize, repeated.IsFloat
		default:
			next.LaneSize, next.IsFloat = laneSizes[word], word == "f" || word == "d" || word[0] == 'D'
		}
		if repeated.Lanes == 0 && (next.Lanes > 1 || next.IsPointer) {
			repeated = next
		}
		signature.Parameters = append(signature.Parameters, next)
		next = Parameter{Lanes: 1}
	}
	return signature
}
