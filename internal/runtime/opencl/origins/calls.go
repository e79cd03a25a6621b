package origins

import (
	"regexp"
	"slices"
	"strings"
)

// generator is a class of pyopencl's that wraps snippets of C in kernels.
type generator struct {
	family     *family
	parameters string // those that may be passed by position
	// The kernel's name and arguments, where the call does not give them.
	name, arguments string
}

const scanParameters = "ctx dtype arguments input_expr scan_expr neutral output_statement is_segment_start_expr " +
	"input_fetch_exprs index_dtype name_prefix"

var generators = map[string]generator{
	"ElementwiseKernel":      {elementwise, "context arguments operation name", "elwise_kernel", ""},
	"ElementwiseTemplate":    {elementwise, "arguments operation name", "elwise", ""},
	"ReductionKernel":        {reduction, "ctx dtype_out neutral reduce_expr map_expr arguments name", "reduce_kernel", ""},
	"ReductionTemplate":      {reduction, "arguments neutral reduce_expr map_expr", "reduce", ""},
	"GenericScanKernel":      {scan, scanParameters, "scan", ""},
	"GenericDebugScanKernel": {scan, scanParameters, "scan", ""},
	"ScanTemplate":           {scan, "arguments input_expr scan_expr neutral output_statement is_segment_start_expr", "scan", ""},
	"InclusiveScanKernel":    {scan, "ctx dtype scan_expr", "scan", "T *input_ary, T *output_ary"},
	"ExclusiveScanKernel":    {scan, "ctx dtype scan_expr", "scan", "T *input_ary, T *output_ary"},
}

// call is a use of a generator in a host.
type call struct {
	generator
	// values has the strings that each argument may be. One that is computed has none.
	values map[string][]*literal
}

var (
	generatorCall = regexp.MustCompile(`\b\w+(?:Kernel|Template)\(`)
	keyword       = regexp.MustCompile(`^\s*(\w+)\s*=`)
	// variable captures the name in `body`, `body.format(…)`, `body % …` or `dedent(body)`.
	variable = regexp.MustCompile(`^\s*(?:[\w.]*(?:dedent|Template)\()?(?:self\.)?(\w+)\s*($|[.%)])`)
)

func (f *File) findCalls() (calls []call) {
	if !strings.Contains(f.text, "pyopencl") {
		return nil
	}
	code := f.host.code
	for _, at := range generatorCall.FindAllStringIndex(code, -1) {
		g, ok := generators[code[at[0]:at[1]-1]]
		if !ok {
			continue
		}
		c := call{g, map[string][]*literal{}}
		positional := strings.Fields(g.parameters)
		for from := at[1]; from < len(code) && (from == at[1] || code[from-1] == ','); {
			to := endOfExpression(code, from, ",")
			name := ""
			if named := keyword.FindStringSubmatch(code[from:to]); named != nil {
				name, from = named[1], from+len(named[0])
			} else if len(positional) > 0 {
				name, positional = positional[0], positional[1:]
			}
			values := f.valuesOf(from, to)
			if len(values) > 0 || !slices.Contains([]string{"", "None"}, strings.TrimSpace(code[from:to])) {
				c.values[name] = values
			}
			from = to + 1
		}
		calls = append(calls, c)
	}
	return calls
}

// endOfExpression finds the first separator outside brackets, or the bracket that closes around it.
func endOfExpression(code string, from int, separators string) int {
	depth := 0
	for i := from; i < len(code); i++ {
		c := code[i]
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '\\': // the line goes on
			i++
		}
		if depth < 0 || depth == 0 && strings.IndexByte(separators, c) >= 0 {
			return i
		}
	}
	return len(code)
}

// valuesOf gives the strings that are assigned to an argument's variable, and those written in it.
func (f *File) valuesOf(from, to int) (values []*literal) {
	code := f.host.code
	if name := variable.FindStringSubmatch(code[from:to]); name != nil {
		assignment := regexp.MustCompile(`(?m)^[ \t]*(self\.)?` + name[1] + `[ \t]*(:[ \w]+)?=`)
		for _, at := range assignment.FindAllStringIndex(code, -1) {
			values = append(values, f.literalsBetween(at[1], endOfExpression(code, at[1], "\n,"))...)
		}
	}
	return append(values, f.literalsBetween(from, to)...)
}

func (f *File) literalsBetween(from, to int) (found []*literal) {
	for _, l := range f.host.literals {
		if from <= l.start && l.start < to {
			found = append(found, l)
		}
	}
	return found
}

// isSnippet reports whether a string is passed to a generator as code.
func (f *File) isSnippet(l *literal) bool {
	for _, c := range f.calls {
		for _, s := range c.family.slots {
			values := c.values[s.parameter]
			// The later ones may only fill the fields of the first.
			if slices.Contains(values, l) && (l == values[0] || strings.ContainsAny(l.text(), "=[(")) {
				return true
			}
		}
	}
	return false
}
