package checkedbuild

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
	"github.com/dap-numba/dap-numba/types/c"
)

// space is as in checks.h.
type space uint64

const (
	privateSpace space = iota
	localSpace
	constantSpace
	globalSpace
)

// The codes of a shadow's bytes. From unset they name an origin, and unset itself is for those that there is no code for.
const (
	unset    = 0x80
	computed = 0xc0
)

// object is memory that a pointer can be made from.
type object struct {
	debugbuild.Contents
	space space
	// number counts from 1. origin is the code of its bytes while they are not set.
	number, origin int
}

// provenance is the shadow of a pointer into it: seven bits of its number in each of two bytes.
func (o *object) provenance() string {
	if o == nil || o.number >= 1<<14 {
		return set // the layer then goes by the address
	}
	return strconv.Itoa(o.number&0x7f | o.number>>7<<8)
}

type storageKey struct {
	function *debugbuild.Function // nil for a global
	storage  string
}

type objects struct {
	all       []*object
	byStorage map[storageKey]*object
	// byParameter has the kernel's, counted from 1.
	byParameter map[int]*object
	origins     []debugbuild.Contents
}

func (o *objects) newOrigin(contents debugbuild.Contents) int {
	if contents.Name == "" || unset+len(o.origins)+1 == computed {
		return unset
	}
	o.origins = append(o.origins, contents)
	return unset + len(o.origins)
}

func (o *objects) add(contents debugbuild.Contents, space space) *object {
	added := &object{Contents: contents, space: space, number: len(o.all) + 1, origin: unset}
	if space != privateSpace || beginsUnset(contents.Variable) {
		added.origin = o.newOrigin(contents)
	}
	o.all = append(o.all, added)
	return added
}

func beginsUnset(variable *debugbuild.Variable) bool {
	return variable.Assignment != debugbuild.Initialised && !variable.IsIndirect
}

func (b *Build) findObjects() {
	b.objects = objects{byStorage: map[storageKey]*object{}, byParameter: map[int]*object{}}
	b.findBuffers()
	for _, static := range b.kernel.Statics {
		space := localSpace
		if static.Space == debugbuild.Constant {
			space = constantSpace
		}
		b.objects.byStorage[storageKey{storage: static.Storage}] = b.objects.add(debugbuild.Contents{Variable: static}, space)
	}
	for _, function := range b.kernel.Functions {
		b.findPrivate(function)
	}
}

var (
	addressSpaces = regexp.MustCompile(`!kernel_arg_addr_space (!\d+)`)
	spaces        = map[string]space{"i32 1": globalSpace, "i32 2": constantSpace, "i32 3": localSpace}
)

func (b *Build) findBuffers() {
	root := b.kernel.Functions[0]
	listed := addressSpaces.FindStringSubmatch(root.Code.Header)
	if listed == nil {
		return
	}
	words := b.kernel.Module().Node(listed[1]).Words()
	for _, variable := range root.Variables {
		if _, isPointer := variable.Type.(c.Pointer); isPointer && 0 < variable.Parameter && variable.Parameter <= len(words) {
			contents := debugbuild.Contents{Variable: variable, IsPointee: true}
			b.objects.byParameter[variable.Parameter] = b.objects.add(contents, spaces[words[variable.Parameter-1]])
		}
	}
}

// findPrivate gives each alloca either a cell or an object. An object must be in the record, as Clang's temporaries are not.
func (b *Build) findPrivate(function *debugbuild.Function) {
	outline := b.outlines[function]
	named := func(storage string) *debugbuild.Variable {
		if at := slices.IndexFunc(function.Variables, func(v *debugbuild.Variable) bool { return v.Storage == storage }); at >= 0 {
			return function.Variables[at]
		}
		return nil
	}
	addObject := func(storage string, of *llvm.Type, definition string) {
		variable := named(storage)
		if variable == nil {
			variable = function.Hide(storage, uint64(of.Stride()), definition)
		}
		b.objects.byStorage[storageKey{function, storage}] = b.objects.add(debugbuild.Contents{Variable: variable}, privateSpace)
	}
	for _, parameter := range outline.parameters {
		if copied := b.kernel.Module().Pointee(parameter, "byval"); copied != nil {
			addObject(parameter.Value, copied, " "+parameter.Attributes)
		}
	}
	for _, instruction := range function.Blocks[0].Instructions {
		switch alloca := outline.operations[instruction]; {
		case alloca.Opcode != "alloca":
		case !outline.isDirect(alloca.Result):
			addObject(alloca.Result, alloca.Subject, alloca.Text)
		default:
			cell := b.cells.of(storageKey{function, alloca.Result}, alloca.Subject.Stride())
			if variable := named(alloca.Result); variable != nil && beginsUnset(variable) {
				cell.origin = b.objects.newOrigin(debugbuild.Contents{Variable: variable})
			}
		}
	}
}
