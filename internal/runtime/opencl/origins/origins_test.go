package origins

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// originsOf gives the line that each of a program's came from, or 0.
func originsOf(program string, file *File) (numbers []int) {
	m := Find(program, []*File{file})
	for i := range strings.Count(program, "\n") + 1 {
		origin, _ := m.Origin(i + 1)
		numbers = append(numbers, origin.Line)
	}
	return numbers
}

const addHost = `import pyopencl
source = """
__kernel void add(__global float *a, __global float *b) {
    const int position = get_global_id(0);
    const int size = get_global_size(0);
    a[position] += b[position];
}"""
`

func TestOrigins(t *testing.T) {
	add := strings.Split(addHost, `"""`)[1][1:]
	for _, c := range []struct {
		name, path, text, program string
		want                      []int
	}{
		{"the same function", "host.py", addHost, add, []int{3, 4, 5, 6, 7}},
		{"another name", "host.py", addHost, strings.Replace(add, "add", "sum", 1), []int{0, 0, 0, 0, 0}},
		{"another body", "host.py", addHost, strings.Replace(add, "+=", "-=", 1), []int{0, 0, 0, 0, 0}},
		{"a longer body", "host.py", addHost, strings.Replace(add, "}", "b[0] = 0;\n}", 1), []int{0, 0, 0, 0, 0, 0}},
		{"a template of any kernel", "host.py", `s = f"__kernel void {name}({arguments}) {{\n{body};\n}}"`, add, []int{0, 0, 0, 0, 0}},
		{"a tiny file", "a.h", "}", add, []int{0, 0, 0, 0, 0}},
		{"a whole file", "a.cl", "\n" + add + "\n", "#define N 1\n" + add + "\n", []int{0, 2, 3, 4, 5, 6, 0}},
		{
			"Jinja", "k.cl.j2",
			"kernel void k(global {{ T }} *p) {\n{% for j in js %}\np[{{ j }}] = 0;\n{% if j %}\np[0]++;\n{% endif %}\n{%- endfor %}\n}",
			"kernel void k(global int *p) {\n\np[0] = 0;\n\n\np[1] = 0;\n\np[0]++;\n\n}",
			[]int{1, 0, 3, 0, 0, 3, 0, 5, 0, 8},
		},
		{
			"printf in C", "host.c",
			"/* it's */ char q = '\"';\nsprintf(s, \"kernel void k(global %s *p) {\\n\"\n  \"p[0] = \" SIZE \";\\n\" // \"\n  \"}\", type);",
			"kernel void k(global int *p) {\np[0] = 4;\n}",
			[]int{2, 3, 4},
		},
		{
			"a raw string in C++, beside the host's own function", "host.cpp",
			"int twice(int v) {\n  return 2 * v;\n}\nauto s = R\"CL(\nint twice(int v) {\n  return 2 * v;\n}\nkernel void k() {})CL\";",
			"int twice(int v) {\n  return 2 * v;\n}",
			[]int{5, 6, 7},
		},
	} {
		if got := originsOf(c.program, NewFile(c.path, c.text)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestKernelTextLeavesPythonItsOwnLines(t *testing.T) {
	// Each line begins with K if it is a kernel's.
	const marked = ` from pyopencl.elementwise import ElementwiseKernel
 def f():
     """Adds; then
     returns."""
     quote = '"""'  # or '''
     x = 1
     shift = ElementwiseKernel(context, "float *x", """
K        float t = x[i];
K        x[i] = t + 1
     """, "shift")
     one = ElementwiseKernel(context,
         "float *x",
K        "x[i] = 1",
         "one")
     two = ElementwiseKernel(context, "float *x", "x[i] = 2")
     total = ReductionKernel(context, np.float32, "0",
K        reduce_expr="a+b",
         arguments="float *in")
     source += "x[0] = 1;"
     print(
         "done",
         label("a;"))
     helper = (
K        "int one(void) {\n"
K        "    return 1;\n"
K        "}")`
	var text strings.Builder
	for line := range strings.Lines(marked) {
		text.WriteString(line[1:])
	}
	file := NewFile("host.py", text.String())
	for i, line := range strings.Split(marked, "\n") {
		if got := file.HasKernelTextOn(i + 1); got != (line[0] == 'K') {
			t.Errorf("%q gave %v", line, got)
		}
	}
}

func TestALargeLibraryIsSoonDismissed(t *testing.T) {
	var program strings.Builder
	for i := 0; program.Len() < 100_000; i++ {
		fmt.Fprintf(&program, "__kernel void k%d(__global int *out) {\n%s}\n", i, strings.Repeat("  int g = get_global_id(0);\n", 40))
	}
	var files []*File
	for i := range 100 {
		files = append(files, NewFile(fmt.Sprint(i, ".py"), read(t, "templates.py")))
	}
	Find("int f(void) {\n}", files) // the files are read once, whatever the number of programs
	start := time.Now()
	m := Find(program.String(), files)
	t.Log(time.Since(start))
	if elapsed := time.Since(start); len(m.copies) > 0 || elapsed > 5*time.Second {
		t.Errorf("%v were found in %v", m.copies, elapsed)
	}
}

// FuzzFind holds that any host and any program give lines that exist.
func FuzzFind(f *testing.F) {
	f.Add(addHost, addHost)
	f.Add("import pyopencl\nElementwiseKernel(c, 'int *x', f'x[i] = {y}' 'a' + b + r'\\", "#define PYOPENCL_ELWISE_CONTINUE\nvoid elwise_kernel(int *x) { i += gsize) { x[i] = 1a; } }")
	f.Add("R\"(\nint f(int a) {\n% for\n/* a;", "int f(int a) {\n#if\n}")
	f.Fuzz(func(t *testing.T, host, program string) {
		for _, path := range []string{"a.py", "a.cpp", "a.cl"} {
			file := NewFile(path, host)
			file.HasKernelTextOn(2)
			if last := slices.Max(originsOf(program, file)); last > strings.Count(host, "\n")+1 {
				t.Errorf("%s has no line %d", path, last)
			}
		}
	})
}
