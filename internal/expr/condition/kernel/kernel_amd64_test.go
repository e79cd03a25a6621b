package kernel

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/internal/expr/condition/x86"
)

var (
	seed       = flag.Uint64("seed", 1, "for the conditions and the values that they are tried on")
	conditions = flag.Int("conditions", 400, "how many to compare")
)

var (
	integers = strings.Fields("i j i j u small byte wide big yes mode shared picks[j] table[i] grid[i][j] grid[1][2] cell.id cells[i].id cells->id k4.w k4[j] c4.s1 " +
		"*(picks+i) ((uchar*)picks)[i] get_global_id(0) get_global_id(1) get_local_id(0) get_local_id(1) get_local_id(2) get_group_id(1) get_local_size(0) " +
		"get_num_groups(2) get_global_offset(0) get_global_size(1) get_work_dim() sizeof(cell) 0 1 2 -1 -3 33 200u 1L<<40 TILE FAST INT_MAX LONG_MIN true")
	floats  = strings.Fields("x y d data[i] data[picks[j]] (data-j)[1] cell.mass cells[j].at.z v.x v.s2 fixed 0.1f 0.1 2.5f -0.0f 1e30f INFINITY NAN M_PI_F")
	casts   = strings.Fields("char uchar short ushort int uint long ulong float double bool size_t")
	triples = strings.Fields("v v.zyx cells[i].at (v*x) (v-cell.at) fabs(v) fmax(v,y) -v (float3)(1,2,3) (float3)d (i?v:cell.at)")
)

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) comparison() string { return g.pick("<", "<=", "==", "!=", ">=", ">") }

func (g generator) integer(depth int) string {
	if depth == 0 {
		return "(" + g.pick(integers...) + ")"
	}
	a, b := g.integer(g.IntN(depth)), g.integer(depth-1)
	return "(" + g.pick(
		a+g.pick("+", "-", "*", "/", "%")+b, a+g.pick("&", "|", "^", "<<", ">>")+b, g.pick("-", "~", "+", "!")+b, "SQUARE("+b+")",
		"abs("+b+")", g.pick("min(", "max(")+a+","+b+")", "("+g.pick(casts[:8]...)+")"+g.number(depth-1), g.test(depth-1), g.test(depth-1)+"?"+a+":"+b,
	) + ")"
}

func (g generator) number(depth int) string {
	switch {
	case g.IntN(2) == 0:
		return g.integer(depth)
	case depth == 0:
		return "(" + g.pick(floats...) + ")"
	}
	a, b := g.number(g.IntN(depth)), g.number(depth-1)
	return "(" + g.pick(
		a+g.pick("+", "-", "*", "/")+b, "-"+b, "("+g.pick(casts...)+")"+b, g.pick("fabs", "sqrt")+"(1.0f*"+b+")",
		g.pick("fmin", "fmax", "min", "max")+"(1.0f*"+a+","+b+")", g.test(depth-1)+"?"+a+":"+b,
	) + ")"
}

func (g generator) test(depth int) string {
	a, b, v := g.number(depth), g.number(g.IntN(depth+1)), g.pick(triples...)
	reduce, predicate := g.pick("any", "all"), g.pick("isnan", "isinf", "isfinite", "signbit")
	if depth > 0 && g.IntN(3) == 0 {
		return "(" + g.pick("", "!") + g.test(depth-1) + g.pick("&&", "||") + g.pick(g.test(depth-1), a) + ")"
	}
	return "(" + g.pick(
		a+g.comparison()+b, a+g.comparison()+b, b+g.comparison()+a, a+g.comparison()+b, predicate+"(1.0f*"+a+")", g.pick("!data", "!!cells", "data!=NULL", "picks&&i"),
		reduce+"("+g.pick(v+g.comparison()+g.pick(triples...), predicate+"("+v+")", "k4"+g.pick("+", "<<", "&", "<")+"j", "c4*c4", "!c4", "min(k4,j)")+")",
	) + ")"
}

// withBothEncodings runs a test with AVX, if the processor has it, and without.
func withBothEncodings(t *testing.T, test func(*testing.T)) {
	defer func(old bool) { x86.UseAVX = old }(x86.UseAVX)
	t.Run("native", test)
	x86.UseAVX = false
	t.Run("SSE", test)
}

func TestNoStopIsSkipped(t *testing.T) {
	withBothEncodings(t, func(t *testing.T) {
		m := newMachine(t)
		g := generator{m.Rand}
		falses, skips := 0, 0
		for range *conditions {
			text := g.test(g.IntN(4))
			if !m.compile(text) {
				continue
			}
			for range 20 {
				m.shuffle()
				stops, why := m.stops(text)
				skipped := !m.traps()
				if stops && skipped {
					t.Fatalf("%s was skipped: %v", text, why)
				}
				if !stops {
					falses++
				}
				if skipped {
					skips++
				}
			}
		}
		t.Logf("%d of %d false conditions were skipped", skips, falses)
		if falses < 3**conditions || skips < falses*9/10 {
			t.Error("that is too few")
		}
	})
}

func TestCommonConditionsTrapOnlyWhenTrue(t *testing.T) {
	withBothEncodings(t, func(t *testing.T) {
		m := newMachine(t)
		m.tame = true
		for _, text := range []string{
			"i == 1", "x < 0 && i > 0", "isnan(x / y)", "!isfinite(d / y) || signbit(x)", "get_global_id(0) % 2 == 0", "get_local_id(1) == get_group_id(0)",
			"data[i + 1] > data[j]", "fabs(data[picks[j]] - x) > 1e-3", "cells[i].at.y >= cell.mass", "cells->id == TILE / 2", "mode == FAST - 4",
			"SQUARE(i + 1) > 3", "(i & 1) << j > 1", "grid[i][j] < table[2]", "sqrt(x * x + y * y) > 1.5f", "max(i, j) == min(shared, 2)", "abs(i - j) > 1",
			"(int)x == (i > j ? i : j)", "any(v > 1)", "all(v.xy < cell.at.zx)", "any(isnan(v / x))", "fixed < fmin(x, 1)", "((float *)cells)[0] > 0",
		} {
			if !m.compile(text) {
				t.Errorf("%s was not compiled", text)
				continue
			}
			outcomes := map[bool]bool{}
			for range 150 {
				m.shuffle()
				stops, why := m.stops(text)
				if m.traps() != stops {
					t.Fatalf("%s: the filter and the evaluator differ: %v", text, why)
				}
				outcomes[stops] = true
			}
			if len(outcomes) != 2 {
				t.Errorf("%s had only one outcome", text)
			}
		}
	})
}

func TestWhatIsNotCompiledTrapsWhenReached(t *testing.T) {
	m := newMachine(t)
	m.tame = true
	if !m.compile("i > 0 && exp(x) < 0", "j > 0 && twice(x) != twice(x)") {
		t.Fatal("not compiled")
	}
	for range 100 {
		m.shuffle()
		if reached, _ := m.stops("i > 0 || j > 0"); m.traps() != reached {
			t.Fatalf("the filter should trap: %v", reached)
		}
	}
}

func TestFiltersThatWouldNeverSkipAreRefused(t *testing.T) {
	m := newMachine(t)
	swollen := "x > 0"
	for range 20 {
		swollen = fmt.Sprintf("any(k4.xxxxxxxxxxxxxxxx > (%s))", swollen)
	}
	for _, text := range []string{"", "i ==", "1", "nothing > 0", "opaque > 0", "exp(x) > 1 && i", "i || exp(x)", "v > 0", "table", "table[3]", "v.hi.y", "data[0:2] > 0", swollen} {
		if m.compile("i == 1", text) {
			t.Errorf("%.60q was compiled", text)
		}
	}
}

func TestWaitingNumbersStayInTheRedZone(t *testing.T) {
	m := newMachine(t)
	m.tame = true
	m.shuffle()
	sum := func(waiting int) string { return strings.Repeat("i * j + ", waiting) + "i * j < 0" }
	if !m.compile(sum(redZoneWords)) || m.traps() {
		t.Error("a sum that fills the red zone does not skip")
	}
	if m.compile(sum(redZoneWords + 1)) {
		t.Error("a sum that would go beyond the red zone was compiled")
	}
}

func BenchmarkFalseCondition(b *testing.B) {
	for _, text := range []string{"0", "get_global_id(0) == 4096", "x < -9 && i > 5", "isnan(data[i])", "any(isnan(v))", "get_global_id(0) % 1000 == 999"} {
		b.Run(text, func(b *testing.B) {
			m := newMachine(b)
			m.tame = true
			m.shuffle()
			if !m.compile(text) || m.traps() {
				b.Fatal("it does not skip")
			}
			for b.Loop() {
				m.traps()
			}
		})
	}
}
