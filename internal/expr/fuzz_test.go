package expr_test

import (
	"testing"
	"unicode/utf8"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/internal/expr/clc"
	"github.com/dap-numba/dap-numba/internal/expr/python"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/c"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/numba"
	"github.com/dap-numba/dap-numba/types/typestest"
	"github.com/dap-numba/dap-numba/vectors"
)

func someBytes() []byte {
	data := make([]byte, 256)
	for i := range data {
		data[i] = byte(i * i % 7)
	}
	return data
}

// fuzz holds a language to an error, or a value with short rows, for any text.
func fuzz(f *testing.F, language expr.Language, variables []types.Field, seeds ...string) {
	for _, seed := range seeds {
		if _, err := language(typestest.Brief{}, seed, variables); err != nil {
			f.Errorf("%s: %v", seed, err)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		expr.SplitAssignment(text)
		expr.Complete(language, text, variables)
		result, err := language(typestest.Brief{}, text, variables)
		if err != nil {
			return
		}
		_, _ = expr.Truth(result.Value) // it may have none
		rows, err := types.Root(text, result.Path, result.Value).Children(types.Client{}, types.Page{Task: typestest.Brief{}})
		if err != nil || len(rows) > 128 {
			t.Fatalf("%d rows: %v", len(rows), err)
		}
		for _, row := range append(rows[:min(len(rows), 2)], types.Node{Value: result.Value}) {
			if line := types.Summary(row.Value, types.Style{}); utf8.RuneCountInString(line) > types.RowWidth {
				t.Fatalf("too long: %s", line)
			}
		}
	})
}

func FuzzPython(f *testing.F) {
	array := func(dtype types.DType, shape ...int64) types.Value {
		return numba.ArrayOf(ndarray.Hold(dtype, shape, someBytes()))
	}
	fuzz(f, python.Evaluate, []types.Field{
		{Name: "a", Value: array(ndarray.Float64, 3, 4)}, {Name: "k", Value: array(ndarray.Int8, 4)}, {Name: "z", Value: array(ndarray.Complex128)},
		{Name: "e", Value: array(ndarray.Bool, 0, 4)}, {Name: "torn", Value: array(ndarray.Float32, 1000)},
		{Name: "n", Value: types.NewInt("int64", 2)}, {Name: "s", Value: numba.NewString([]rune("héllo"), false)},
		{Name: "u", Value: types.Unavailable{Reason: "it is being assigned"}},
	},
		"a[1:, ::-2].T * k[:2, None] ** 2", "a[..., k > 0].sum(axis=0, keepdims=True)", "0 < n <= 2 and not e.any() or u", "s[::-1] if 'l' in s else b'\\x00'",
		"np.where(np.isnan(a), z, 1e3j).real.std(ddof=1)", "max(len(a), abs(-n) << 70, 0x10) % 3 // 1.5", "a[[0, 1], k[:2]], np.nonzero(a), torn[5:]",
		"np.allclose(a, [1, 2, 3, 4], rtol=.1)", "np.unravel_index(a.argmax(), a.shape)", "a.reshape(-1, 2).astype(np.uint8).transpose(1, 0)", "sum(list(k)) is None",
	)
}

func FuzzOpenCLC(f *testing.F) {
	mem := types.Bytes{Base: 4096, Data: someBytes()}
	float4, _ := vectors.Parse("float4")
	int3, _ := vectors.Parse("int3")
	body := c.Struct{Layout: types.Layout{Label: "Body", Bytes: 32}, Members: []c.Member{{Name: "at", Type: float4}, {Name: "id", Offset: 16, Type: int3.Element}}}
	fuzz(f, clc.Evaluate, []types.Field{
		{Name: "v", Value: float4.At(mem, 4096)}, {Name: "w", Value: int3.At(mem, 4112)}, {Name: "n", Value: int3.Element.At(mem, 4100)},
		{Name: "p", Value: c.PointerTo(body).To(mem, 4096)}, {Name: "a", Value: c.ArrayOf(float4, 8).At(mem, 4096)},
		{Name: "get_global_id", Value: int3.At(mem, 4096)}, {Name: "u", Value: types.Unavailable{Reason: "optimised out"}},
	},
		"v.xyz * (float3)(1, 2.5f, n) > 0", "p->at.s01 + a[1].hi", "n ? w << 2 : ~w % 3", "(uchar *)&p[1].id, 4", "a[1:3]", "convert_int4_sat_rte(v)",
		"sizeof(float3) + get_global_id(0) || u", "dot(v, *a) - 'a' + 0x1p3",
		"(a[::2].x * n > 0).any() ? fmin(a[:], v)[1] : 1", "vload2(1, (int *)p), rotate(w, INT_MAX)", "shuffle(v, as_uint4(v)) + rootn(v, n)",
	)
}
