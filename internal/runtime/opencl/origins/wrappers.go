package origins

import (
	"regexp"
	"slices"
	"strings"
)

// family is a kind of kernel that pyopencl generates.
type family struct {
	// mark is in the text of each.
	mark  string
	slots []slot
}

// slot is where a parameter of the generator lands: in a macro, or in a block.
type slot struct {
	parameter string
	macro     string
	opening   *regexp.Regexp // ends with the block's brace
}

var (
	elementwise = &family{"#define PYOPENCL_ELWISE_CONTINUE", []slot{
		{parameter: "operation", opening: regexp.MustCompile(`i \+= gsize(\*step)?\)\s*\{`)},
	}}
	reduction = &family{"#define PCL_READ_AND_MAP(", []slot{
		{parameter: "map_expr", macro: "PCL_READ_AND_MAP"},
		{parameter: "reduce_expr", macro: "PCL_REDUCE"},
	}}
	scan = &family{"SCAN_EXPR(a, b, across_seg_boundary)", []slot{
		{parameter: "input_expr", macro: "INPUT_EXPR"},
		{parameter: "scan_expr", macro: "SCAN_EXPR"},
		{parameter: "is_segment_start_expr", macro: "IS_SEG_START"},
		{parameter: "output_statement", opening: regexp.MustCompile(`i = psc_update_i;\s*\{`)},
	}}

	stageSuffix = regexp.MustCompile(`_(stage[12]|(scan_intervals_)?lev[12]|final_update|debug_scan)$`)
	// ownName matches the arguments that pyopencl adds.
	ownName = regexp.MustCompile(`^(pcl_.*|psc_.*|pyopencl_.*|.*__offset|[nN]|start|stop|step|interval_sums|g_first_segment_start.*)$`)
	// ownSnippet matches what a later stage has in place of the user's.
	ownSnippet = regexp.MustCompile(`\b(pyopencl_reduction_inp|interval_sums|g_first_segment_start\w*)\[i\]`)
	lastWord   = regexp.MustCompile(`[\s*](\w+)\s*$`)
)

// wrapper is a kernel that pyopencl has generated.
type wrapper struct {
	family    *family
	name      string // as the host gave it
	arguments []string
	fillings  []filling
}

// filling is what a slot holds.
type filling struct {
	slot
	text  string
	first int // the index of its first line
}

func wrapperIn(program string, functions []function) (wrapper, bool) {
	families := []*family{elementwise, reduction, scan}
	i := slices.IndexFunc(families, func(f *family) bool { return strings.Contains(program, f.mark) })
	if i < 0 || len(functions) == 0 {
		return wrapper{}, false
	}
	kernel := functions[len(functions)-1] // the preamble comes first
	w := wrapper{family: families[i], name: stageSuffix.ReplaceAllString(kernel.name, "")}
	w.arguments, _ = argumentNames(kernel.parameters)
	for _, s := range w.family.slots {
		w.fillings = append(w.fillings, s.fillings(program)...)
	}
	w.fillings = slices.DeleteFunc(w.fillings, func(f filling) bool { return ownSnippet.MatchString(f.text) })
	return w, true
}

func (s slot) fillings(program string) (found []filling) {
	add := func(from, to int) {
		found = append(found, filling{s, program[from:to], strings.Count(program[:from], "\n")})
	}
	if s.macro == "" {
		for _, at := range s.opening.FindAllStringIndex(program, -1) {
			add(at[1], endOfBlock(program, at[1]))
		}
		return found
	}
	definition := regexp.MustCompile(`#define (?:psc_)?` + s.macro + `\([^)]*\)((?:\\\n|.)*)`)
	if at := definition.FindStringSubmatchIndex(program); at != nil {
		add(at[2], at[3])
	}
	return found
}

func endOfBlock(program string, from int) int {
	depth := 1
	for i := from; i < len(program); i++ {
		switch program[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return len(program)
}

// argumentNames gives those of the user's. It fails unless each declaration ends in a plain name.
func argumentNames(declarations string) (names []string, ok bool) {
	ok = true
	for declaration := range strings.SplitSeq(strings.TrimRight(declarations, ", \t\n"), ",") {
		word := lastWord.FindStringSubmatch(declaration)
		if word == nil {
			ok = false
		} else if !ownName.MatchString(word[1]) {
			names = append(names, strings.TrimSuffix(word[1], "__base"))
		}
	}
	return names, ok
}
