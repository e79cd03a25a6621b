package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/cli/client"
	"github.com/dap-numba/dap-numba/internal/testenv"
)

// BenchmarkArrayRequests times what the viewer asks of a 10,000 by 10,000 array: the median of three.
func BenchmarkArrayRequests(b *testing.B) {
	testenv.New.Require(b)
	const sample = `"axes": [{"axis": 0, "step": 20}, {"axis": 1, "step": 20}]`
	for _, order := range []string{"C", "F"} {
		b.Run(order, func(b *testing.B) {
			dir := b.TempDir()
			e, err := openEditor(client.VSCode, dir, os.Environ())
			check(b, err)
			defer func() { check(b, e.close()) }()
			e.Observe = nil
			program := filepath.Join(testenv.Root(), "e2e", "testdata", "bench", "square.py")
			check(b, e.Call("launch", map[string]any{"program": program, "args": []string{order}, "python": testenv.New.Python}, nil))
			_, err = e.SetFunctionBreakpoints([]dap.FunctionBreakpoint{{Name: "hold"}})
			check(b, err)
			check(b, e.move("continue"))
			b.ReportMetric(0, "ns/op")
			for _, request := range []struct{ name, command, arguments string }{
				{"screenful", "arrayCells", `"start": [9950, 9980], "axes": [{"axis": 0}, {"axis": 1}]`},
				{"picture", "arrayFloats", sample},
				{"sampled-histogram", "arrayHistogram", sample},
				{"histogram", "arrayHistogram", `"bins": 48`},
				{"last-nan", "arrayFind", `"what": "nan"`},
				{"npy", "arraySave", `"path": "` + dir + `/a.npy"`},
			} {
				times := make([]time.Duration, 3)
				for i := range times {
					start := time.Now()
					check(b, e.Call("dap-numba/"+request.command, json.RawMessage(`{"expression": "a", `+request.arguments+`}`), nil))
					times[i] = time.Since(start)
				}
				slices.Sort(times)
				b.ReportMetric(times[1].Seconds()*1e3, "ms/"+request.name)
			}
		})
	}
}
