package types_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dap-numba/dap-numba/internal/testenv"
	"github.com/dap-numba/dap-numba/types"
)

// counting is the numbers from 0 up to its length, with one named child.
type counting struct {
	length int64
	reads  *int
}

func (counting) TypeName() string      { return "counting" }
func (c counting) Len() int64          { return c.length }
func (counting) Fields() []types.Field { return []types.Field{{Name: "named", Value: types.Text{}}} }

func (c counting) Item(i int64) types.Value {
	*c.reads++
	return types.NewInt("", i)
}

func (c counting) Format(line *types.Line) {
	line.List("[", "]", c.length, func(i int64) { c.Item(i).Format(line) })
}

func namesOf(nodes []types.Node) (names []string) {
	for _, node := range nodes {
		names = append(names, node.Name)
	}
	return names
}

func TestEveryItemIsReachableWithoutPaging(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		length := rapid.Int64Range(1, math.MaxInt64).Draw(t, "length")
		wanted := rapid.Int64Range(0, length-1).Draw(t, "index")
		node := types.Root("a", "a", counting{length, new(int)})
		for node.Name != types.IndexName(wanted) {
			children, err := node.Children(types.Client{}, types.Page{Filter: types.Indexed})
			if err != nil || len(children) > 128 {
				t.Fatalf("%d rows: %v", len(children), err)
			}
			if names := namesOf(children); strings.Contains(names[0], ":") && !slices.IsSorted(names) {
				t.Fatalf("the ranges do not sort as text: %v", names)
			}
			node = children[slices.IndexFunc(children, func(child types.Node) bool {
				var start, end int64
				_, err := fmt.Sscanf(child.Name, "[%d:%d]", &start, &end)
				return child.Name == types.IndexName(wanted) || err == nil && start <= wanted && wanted < end
			})]
		}
		if got := types.Summary(node.Value, types.Style{}); got != fmt.Sprint(wanted) || node.Expression() != fmt.Sprintf("a[%d]", wanted) {
			t.Fatalf("%s is %s", node.Expression(), got)
		}
	})
}

func TestAPageIsASliceOfAllTheRows(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		length, start, count := rapid.IntRange(0, 300).Draw(t, "length"), rapid.IntRange(0, 310).Draw(t, "start"), rapid.IntRange(1, 310).Draw(t, "count")
		var all []string
		for i := range length {
			all = append(all, fmt.Sprintf("[%d]", i))
		}
		all = append(all, "named")
		want := all[min(start, len(all)):min(start+count, len(all))]
		page, err := types.Root("a", "a", counting{int64(length), new(int)}).Children(types.Client{Pages: true}, types.Page{Start: int64(start), Count: int64(count)})
		if err != nil || !slices.Equal(namesOf(page), want) {
			t.Fatalf("got %v, %v", namesOf(page), err)
		}
	})
}

func TestASummaryReadsOnlyWhatItShows(t *testing.T) {
	reads := 0
	text := types.Summary(counting{math.MaxInt64, &reads}, types.Style{})
	if !strings.HasPrefix(text, "[0, 1, 2, ") || !strings.HasSuffix(text, ", …]") || len([]rune(text)) > types.RowWidth || reads > types.RowWidth {
		t.Errorf("%d reads gave %s", reads, text)
	}
}
