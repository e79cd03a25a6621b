package origins

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

// The oracle is the real renderer. A second copy of the host has a tag before each semicolon, and
// where the tags come out is where the lines went.

var tag = regexp.MustCompile(`/\*@(\d+)\*/`)

func tagged(host string) string {
	lines := strings.Split(host, "\n")
	for i, line := range lines {
		lines[i] = strings.Replace(line, ";", fmt.Sprintf("/*@%d*/;", i+1), 1)
	}
	return strings.Join(lines, "\n")
}

func read(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func render(t *testing.T, stack testenv.Stack, host string, args ...string) (programs []string) {
	python := exec.Command(stack.Python, append([]string{"-c", host}, args...)...)
	python.Env = append(os.Environ(), "PYOPENCL_NO_CACHE=1") // or a scan comes ready-made
	python.Stderr = t.Output()
	output, err := python.Output()
	if err != nil || json.Unmarshal(output, &programs) != nil || len(programs) == 0 {
		t.Fatalf("%v: %s", err, output)
	}
	return programs
}

func checkTags(t *testing.T, file *File, programs, truths []string) {
	checked := 0
	for i, program := range programs {
		m := Find(program, []*File{file})
		want := map[int][]int{}
		for index, line := range strings.Split(truths[i], "\n") {
			if found := tag.FindStringSubmatch(line); found != nil {
				number, _ := strconv.Atoi(found[1])
				want[number] = append(want[number], index+1)
			}
		}
		for index, line := range strings.Split(file.text, "\n") {
			got := m.Lines(Origin{file.path, index + 1})
			if strings.Contains(line, ";") && !slices.Equal(got, want[index+1]) {
				t.Errorf("program %d: %q went to %v, not %v", i, line, want[index+1], got)
			}
		}
		checked += len(want)
	}
	if checked == 0 {
		t.Error("no tag came through")
	}
}

func TestEveryCopyOfATemplatesLineIsFound(t *testing.T) {
	testenv.New.RequirePoCL(t)
	host := read(t, "templates.py")
	checkTags(t, NewFile("host.py", host), render(t, testenv.New, host), render(t, testenv.New, tagged(host)))
}

func TestSnippetsAreFoundOnlyInTheirOwnKernels(t *testing.T) {
	host := read(t, "snippets.py")
	for _, stack := range testenv.Stacks {
		t.Run(stack.Name, func(t *testing.T) {
			t.Parallel()
			stack.RequirePoCL(t)
			file, own := NewFile("host.py", host), render(t, stack, host, "own")
			checkTags(t, file, own, render(t, stack, tagged(host), "own"))
			for _, macro := range []string{"PCL_REDUCE", "PCL_READ_AND_MAP", "INPUT_EXPR", "SCAN_EXPR"} {
				checkUses(t, file, own, macro)
			}
			for _, program := range render(t, stack, host, "library") {
				if m := Find(program, []*File{file}); len(m.copies) > 0 {
					t.Errorf("%v were found in\n%s", m.copies, program)
				}
			}
		})
	}
}

// checkUses expects the line that names a macro in its comment to go wherever that is used.
func checkUses(t *testing.T, file *File, programs []string, macro string) {
	before, _, _ := strings.Cut(file.text, "# "+macro)
	origin := Origin{file.path, strings.Count(before, "\n") + 1}
	isMap := macro == "PCL_READ_AND_MAP" || macro == "INPUT_EXPR"
	uses := 0
	for i, program := range programs {
		var want []int
		isLaterStage := strings.Contains(program, "_stage2(") || strings.Contains(program, "lev2(")
		for index, line := range strings.Split(program, "\n") {
			if strings.Contains(line, macro+"(") && !strings.Contains(line, "#define") && (!isMap || !isLaterStage) {
				want = append(want, index+1)
			}
		}
		m := Find(program, []*File{file})
		if got := m.Lines(origin); !slices.Equal(got, want) {
			t.Errorf("program %d uses %s on %v, not %v", i, macro, want, got)
		}
		for _, number := range want {
			if got, _ := m.Origin(number); got != origin {
				t.Errorf("a stop for %s would show at %v", macro, got)
			}
		}
		uses += len(want)
	}
	if uses == 0 {
		t.Errorf("no program uses %s", macro)
	}
}
