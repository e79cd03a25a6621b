package checkedbuild

import (
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/llvm"
)

// sum is the arithmetic of a checkpoint.
type sum struct {
	// operator is a sign, or a function's name.
	operator string
	// operands is how many of them a report gives, and bits is their width.
	operands, bits int
}

var signs = map[string]string{"add": "+", "sub": "-", "mul": "*", "fadd": "+", "fsub": "-", "fmul": "*", "fdiv": "/"}

func (e *editor) checkArithmetic() {
	switch o := e.operation; {
	case e.checks.Has(check.Overflow) && o.Has("nsw") && signs[o.Opcode] != "" && o.Type.Kind == llvm.Integer:
		e.checkOverflow()
	case e.checks.Has(check.NaN|check.Inf) && o.Type.Lane().Kind == llvm.Float:
		e.checkFinite()
	}
}

// miscomputed keeps quiet about what comes of values that were never set.
func (e *editor) miscomputed(isWrong string, fault check.Set, what sum, operands [2]string) {
	o := e.operation
	if shadow := e.shadowOf(llvm.Operand{Type: o.Type, Value: o.Result}); !isKnown(shadow) {
		isWrong = e.valuef("and i1 %s, %s", isWrong, e.valuef("icmp eq %s %s, 0", shadowType(o.Type), shadow))
	}
	where := e.whereAt(e.addCheckpoint(checkpoint{instruction: o.Instruction, sum: what}))
	e.emitf("call void %s(i1 %s, i64 %s, i64 %d, i64 %s, i64 %s)",
		e.support.miscomputed(), isWrong, where, bits.TrailingZeros32(uint32(fault)), operands[0], operands[1])
}

func (e *editor) checkOverflow() {
	o := e.operation
	left, right := o.Operands[0], o.Operands[1]
	pair := fmt.Sprintf("{ %s, i1 }", o.Type)
	function := e.support.declare(fmt.Sprintf("%s @llvm.s%s.with.overflow.%s(%[3]s, %[3]s)", pair, o.Opcode, o.Type))
	wraps := e.valuef("extractvalue %s %s, 1", pair, e.valuef("call %s %s(%s, %s)", pair, function, left, right))
	e.miscomputed(wraps, check.Overflow, sum{signs[o.Opcode], 2, o.Type.Bits}, [2]string{e.widen(left, "sext"), e.widen(right, "sext")})
}

// These give floats that they have not computed, or whose lanes a call may have packed.
var notArithmetic = regexp.MustCompile(`^(convert_|as_|nan$|vload|atom|llvm\.)`)

// operatorOf gives "" for what cannot make a NaN or an infinity.
func (e *editor) operatorOf(o *llvm.Operation) string {
	switch {
	case o.Opcode == "fptrunc":
		return map[int]string{16: "(half)", 32: "(float)"}[o.Type.Lane().Bits]
	case o.Opcode != "call":
		return signs[o.Opcode]
	case isMultiplyAdd(o):
		return "a product and a sum"
	}
	name := signatureOf(o.Instruction).Name
	isPassedInMemory := slices.ContainsFunc(o.Operands, func(operand llvm.Operand) bool { return operand.Type.Kind == llvm.Pointer })
	if e.kernel.FunctionCalledBy(o.Instruction) != nil || isPassedInMemory || notArithmetic.MatchString(name) || blending.MatchString(name) {
		return ""
	}
	return name
}

// floats is a value as a vector, with the bits of its lanes' magnitudes.
type floats struct {
	llvm.Operand
	magnitudes llvm.Operand
}

var infinities = map[int]uint64{16: 0x7c00, 32: 0x7f80_0000, 64: 0x7ff0 << 48}

func splat(t *llvm.Type, value uint64) string {
	return "<" + strings.Join(slices.Repeat([]string{fmt.Sprint(t.Element, " ", value)}, t.Count), ", ") + ">"
}

// floatsOf reads bits, from a frozen value, since fast math lets the optimiser assume that there is no NaN.
func (e *editor) floatsOf(operand llvm.Operand, isPacked bool) floats {
	t := llvm.VectorOf(operand.Type.Lanes(), operand.Type.Lane())
	if isPacked && t.Element.Bits == 64 {
		t, _ = e.kernel.Module().CutType("<2 x float>")
	}
	vector := llvm.Operand{Type: t, Value: e.valuef("bitcast %s %s to %s", operand.Type, e.valuef("freeze %s", operand), t)}
	integers := llvm.VectorOf(t.Count, llvm.IntegerOf(t.Element.Bits))
	magnitudes := e.valuef("and %s %s, %s", integers, e.valuef("bitcast %s to %s", vector, integers), splat(integers, 1<<(t.Element.Bits-1)-1))
	return floats{vector, llvm.Operand{Type: integers, Value: magnitudes}}
}

// compare gives an integer with a bit for each lane whose magnitude has some relation to infinity's.
func (e *editor) compare(value floats, relation string) string {
	t := value.magnitudes.Type
	flags := e.valuef("icmp %s %s, %s", relation, value.magnitudes, splat(t, infinities[t.Element.Bits]))
	return e.valuef("zext i%d %s to i32", t.Count, e.valuef("bitcast <%d x i1> %s to i%[1]d", t.Count, flags))
}

func (e *editor) checkFinite() {
	o := e.operation
	operator := e.operatorOf(o)
	if operator == "" {
		return
	}
	// A float2 is passed as a double.
	isPacked := slices.ContainsFunc(signatureOf(o.Instruction).Parameters, func(p llvm.Parameter) bool { return p.IsFloat && p.Lanes == 2 && p.LaneSize == 4 })
	var operands []floats
	for _, operand := range o.Operands {
		if operand.Type.Lane().Kind == llvm.Float {
			operands = append(operands, e.floatsOf(operand, isPacked))
		}
	}
	result := e.floatsOf(llvm.Operand{Type: o.Type, Value: o.Result}, isPacked)
	if e.checks.Has(check.NaN) && operands != nil {
		e.checkMade(check.NaN, operator, e.compare(result, "ugt"), result, operands, "ugt")
	}
	if e.checks.Has(check.Inf) && operands != nil {
		e.checkMade(check.Inf, operator, e.compare(result, "eq"), result, operands, "uge")
	}
}

// checkMade reports the first of some lanes whose operands give it no excuse.
func (e *editor) checkMade(fault check.Set, operator, lanes string, result floats, operands []floats, excuse string) {
	what := sum{operator, len(operands), operands[0].Type.Element.Bits}
	for _, operand := range operands {
		excused := e.compare(operand, excuse)
		if operand.Type.Count != result.Type.Count {
			excused, what.operands = e.valuef("sext i1 %s to i32", e.valuef("icmp ne i32 %s, 0", excused)), 0
		}
		lanes = e.valuef("and i32 %s, %s", lanes, e.valuef("xor i32 %s, -1", excused))
	}
	shown := [2]string{"0", "0"}
	if what.operands > len(shown) || what.operands != len(e.operation.Operands) {
		what.operands = 0
	}
	lane := e.valuef("call i32 %s(i32 %s, i1 false)", e.support.declare("i32 @llvm.cttz.i32(i32, i1)"), lanes)
	for i, operand := range operands[:what.operands] {
		value := e.valuef("extractelement %s, i32 %s", operand.Operand, lane)
		if operand.Type.Element.Bits < 64 {
			value = e.valuef("fpext %s %s to double", operand.Type.Element, value)
		}
		shown[i] = e.valuef("bitcast double %s to i64", value)
	}
	e.miscomputed(e.valuef("icmp ne i32 %s, 0", lanes), fault, what, shown)
}
