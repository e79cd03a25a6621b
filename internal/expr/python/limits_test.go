package python

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/internal/expr"
	"github.com/dap-numba/dap-numba/types"
	"github.com/dap-numba/dap-numba/types/ndarray"
	"github.com/dap-numba/dap-numba/types/numba"
)

// zeros is an address space of any size.
type zeros struct{ onRead func() }

func (z zeros) ReadMemory(buf []byte, _ uint64) error {
	z.onRead()
	clear(buf)
	return nil
}

func zeroArray(onRead func(), shape ...int64) []types.Field {
	numbers := ndarray.Hold(ndarray.Float64, shape, nil)
	numbers.Memory = zeros{onRead}
	return []types.Field{{Name: "a", Value: numba.ArrayOf(numbers)}}
}

// withContext is a task that ends with its context.
type withContext struct{ context.Context }

func (t withContext) Run(_ string, work func(context.Context, func(float64)) error) error {
	return work(t, func(float64) {})
}

func TestLimits(t *testing.T) {
	for text, cause := range map[string]string{
		strings.Repeat("(", 300): "200 levels", strings.Repeat("not ", 300): "200 levels", strings.Repeat(" ", 1<<17): "64 KiB",
		"a" + strings.Repeat(" + a", 300): "200 operations", "9 ** 9 ** 9": "16384 bits", "1 << 10 ** 12": "16384 bits",
		"a.sum(axis=1)": "1 GiB", "np.array(list(a))": "1 GiB", "a[:, None, None, 0] + a[:, None, 0] + a[:, 0]": "too big",
	} {
		variables := zeroArray(func() { t.Errorf("%.20s read the array", text) }, 1<<28, 2)
		if _, err := Evaluate(types.Inline{}, text, variables); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.20s: got %v", text, err)
		}
	}
}

func TestViewsAndOperatorsReadNothing(t *testing.T) {
	variables := zeroArray(func() { t.Error("the array was read") }, 1<<20, 1<<20)
	result, err := Evaluate(types.Inline{}, "np.where(np.isnan(a.T), 0, a[::-1] * 2)[5:, None, ::3].shape", variables)
	if err != nil || show(result.Value) != "(1048571, 1, 349526)" {
		t.Errorf("got %v, %v", result.Value, err)
	}
}

func TestReductionsTakeConstantMemory(t *testing.T) {
	const count = 1 << 22
	var stats runtime.MemStats
	heap := func() int64 {
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so that nothing else runs while the heap is measured
	before, peak, reads := heap(), int64(0), 0
	result, err := Evaluate(types.Inline{}, "(a + 1).sum()", zeroArray(func() {
		if reads++; reads%16 == 0 {
			peak = max(peak, heap()-before)
		}
	}, count))
	if err != nil || show(result.Value) != "4194304.0" || reads < 16 || peak > count {
		t.Errorf("got %v, %v, in %d reads and %d bytes", result.Value, err, reads, peak)
	}
}

func TestEndlessWorkCanBeCancelled(t *testing.T) {
	for _, text := range []string{"np.isnan(a).sum()", "a.argmax()", "a[a > 0]", "1 in list(a)"} {
		ctx, cancel := context.WithCancel(t.Context())
		if _, err := Evaluate(withContext{ctx}, text, zeroArray(cancel, 1<<50)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestCompletions(t *testing.T) {
	variables := append(zeroArray(func() {}, 1<<40), types.Field{Name: "alpha", Value: newFloat(1)})
	for text, want := range map[string]string{
		"al": "all alpha", "1 + a.s": "shape size std strides sum", "np.nanm": "nanmax nanmean nanmin", "abs(a[1:, None].T.argm": "argmax argmin",
		"not (a > 0).a": "all any argmax argmin astype", "alpha.": "imag real", "a.sum().": "", "nope.": "", "[.": "",
	} {
		var got []string
		words, _ := expr.Complete(Evaluate, text, variables)
		for _, word := range words {
			got = append(got, word.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}
