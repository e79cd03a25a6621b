package llvm

import (
	"slices"
	"strings"
	"testing"
)

const program = `target triple = "x86_64-pc-linux-gnu"
@"a, b" = internal global [4 x i32] undef, align 4, !dbg !1
declare i64 @id(i32)
define void @pick(ptr %0, <2 x i32> %pair) !dbg !2 {
  %2 = tail call i64 @id(i32 0), !dbg !3
  switch i64 %2, label %4 [
    i64 0, label %3
  ]
3:                                                ; preds = %1, %3
  br i1 true, label %3, label %4
dead:
  br label %4
4:
  ret void
}
!1 = !{null, !2}
!2 = distinct !DISubprogram(name: "caf\C3\A9, \22x\22 \\", line: 7, types: !1)
!3 = !DILocation(line: 8, value: 18446744073709551615, scope: !2)
`

func TestAModuleIsPrintedAsItWasRead(t *testing.T) {
	if got := Parse(program).String(); got != program {
		t.Errorf("got\n%s", got)
	}
}

func TestMetadata(t *testing.T) {
	module := Parse(program)
	location := module.DebugOf(module.Functions[0].Body[0])
	subprogram := location.Get("scope")
	if name := subprogram.Text("name"); name != `café, "x" \` {
		t.Errorf("the name is %q", name)
	}
	if location.Int("line") != 8 || location.Int("value") != -1 || location.Get("none").Get("none").Int("line") != 0 {
		t.Errorf("the location is %v", location.fields)
	}
	tuple := subprogram.Get("types")
	if tuple.Item(0) != nil || tuple.Item(1) != subprogram || len(tuple.Items()) != 1 {
		t.Errorf("the tuple is %v", tuple.items)
	}
}

func TestBlocksComeAfterTheirPredecessors(t *testing.T) {
	function := Parse(program).Functions[0]
	function.NameValues()
	blocks := function.Blocks()
	var labels []string
	for _, block := range ReversePostorder(blocks[0]) {
		labels = append(labels, block.Label)
	}
	if want := []string{"unnamed.1", "unnamed.3", "unnamed.4"}; !slices.Equal(labels, want) {
		t.Errorf("got %v, want %v", labels, want)
	}
	if call := blocks[0].Instructions[0]; call.Result != "%unnamed.2" || call.Callee() != "@id" {
		t.Errorf("the call is %+v", call)
	}
	if parameters, _, _ := function.Parameters(); !slices.Equal(parameters, []string{"ptr %unnamed.0", "<2 x i32> %pair"}) {
		t.Errorf("the parameters are %q", parameters)
	}
}

func TestConstantExpressionsBecomeInstructionsInnermostFirst(t *testing.T) {
	hoister := Hoister{Values: map[string]string{"@tile": "%hoisted.tile"}}
	got := hoister.Rewrite("store i64 add (i64 ptrtoint (ptr getelementptr inbounds ([4 x i32], ptr @tile, i64 0, i64 1) to i64), i64 8), " +
		"ptr getelementptr (i8, ptr @tiles, i64 1)")
	want := `%hoisted.expression.0 = getelementptr inbounds [4 x i32], ptr %hoisted.tile, i64 0, i64 1
%hoisted.expression.1 = ptrtoint ptr %hoisted.expression.0 to i64
%hoisted.expression.2 = add i64 %hoisted.expression.1, 8
store i64 %hoisted.expression.2, ptr getelementptr (i8, ptr @tiles, i64 1)`
	if got = strings.Join(append(hoister.Instructions, got), "\n"); got != want {
		t.Errorf("got\n%s", got)
	}
}
