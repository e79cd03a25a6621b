package layer

import "slices"

// Launch is a kernel with the arguments that it had when it was enqueued.
type Launch struct {
	Kernel     Kernel
	Dimensions int64
	// LocalSize is zeros if the runtime chooses.
	Offset, GlobalSize, LocalSize [3]int64
	Arguments                     []Argument
}

// Argument is the memory that an argument points to, if its parameter is a pointer. A Size of 0 is unknown.
// Start is 0 if the pointer is the start.
type Argument struct{ Start, Size uint64 }

func triple(words []uint64) [3]int64 {
	return [3]int64{int64(words[0]), int64(words[1]), int64(words[2])}
}

func (l *Layer) launch(addr uint64) *Launch {
	words := l.words(addr, 14)
	launch := &Launch{
		Kernel: l.Kernel(words[1]), Dimensions: int64(words[2]),
		Offset: triple(words[3:]), GlobalSize: triple(words[6:]), LocalSize: triple(words[9:]),
	}
	const argumentWords = 3
	for argument := range slices.Chunk(l.words(words[13], argumentWords*int(min(words[12], longestList))), argumentWords) {
		launch.Arguments = append(launch.Arguments, Argument{argument[0], argument[1]})
	}
	return launch
}

// Launches gives those of the kernels with a name that are not known to have ended.
func (l *Layer) Launches(name string) (launches []*Launch) {
	for addr := range l.list(launchesWord) {
		if launch := l.launch(addr); launch.Kernel.Name == name {
			launches = append(launches, launch)
		}
	}
	return launches
}

// Group is a work-group that one of PoCL's threads is running.
type Group struct {
	*Launch
	ID, Count, Size [3]int64
	// Pointers and Context are the first two arguments of the work-group function.
	Pointers, Context uint64
	// Frame is the frame pointer of the layer's call of that function.
	Frame uint64
	// BuildID and Area are 0 for a plain build.
	BuildID, Area uint64
	// Report is set while the thread is in the function named by FoundSymbol.
	Report *Report
}

// GroupOn gives the work-group that a thread is running, or nil.
func (l *Layer) GroupOn(thread int) *Group {
	for addr := range l.list(workersWord) {
		words := l.words(addr, 12)
		if words[1] != uint64(thread) || words[2] == 0 {
			continue
		}
		context := l.words(words[7], 9)
		group := &Group{
			Launch: l.launch(words[2]), ID: triple(words[3:]), Count: triple(context), Size: triple(context[6:]),
			Pointers: words[6], Context: words[7], Frame: words[8],
		}
		if build := words[9]; build != 0 {
			group.BuildID, group.Area = l.word(build, 1), words[10]
		}
		if words[11] != 0 {
			group.Report = l.report(words[11])
		}
		return group
	}
	return nil
}

// Pointer gives the value of an argument that is one.
func (l *Layer) Pointer(group *Group, index int) uint64 {
	return l.word(l.word(group.Pointers, index), 0)
}
