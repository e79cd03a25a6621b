package numba

import (
	"bytes"
	"testing"
)

func TestOnlyTheFlagsThatLeadToATrapAreRaised(t *testing.T) {
	code := &fastCode{Polls: []poll{
		{Raises: true},
		{Sites: [][2]int64{{1, 9}}, Callees: []string{"helper"}},
		{Sites: [][2]int64{{1, 3}}},
		{Sites: [][2]int64{{3, 5}, {7, 8}}, Callees: []string{"helper"}},
		{Sites: [][2]int64{{5, 7}}, Loses: true},
		{Sites: [][2]int64{{8, 9}}, Loses: true, Raises: true},
		{Indirect: true},
	}}
	for name, test := range map[string]struct {
		paid       attention
		lookedAt   string
		everywhere bool
		want       []byte
	}{
		"nothing":                 {want: []byte{0, 0, 0, 0, 0, 0, 0}},
		"a line":                  {paid: attention{sites: []int64{7}}, lookedAt: "own", want: []byte{0, 1, 0, 1, 1, 1, 1}},
		"the last of a range":     {paid: attention{sites: []int64{2}}, lookedAt: "own", want: []byte{0, 1, 1, 0, 1, 1, 1}},
		"a callee":                {lookedAt: "helper", want: []byte{0, 1, 0, 1, 1, 1, 1}},
		"an unrelated function":   {lookedAt: "other", want: []byte{0, 0, 0, 0, 0, 0, 1}},
		"exceptions":              {paid: attention{exceptions: true}, want: []byte{1, 0, 0, 0, 0, 1, 0}},
		"a data breakpoint alone": {everywhere: true, want: []byte{0, 1, 1, 1, 1, 1, 1}},
	} {
		lookedAt := map[string]bool{}
		if test.lookedAt != "" {
			lookedAt[test.lookedAt] = true
		}
		if got := code.flags(test.paid, lookedAt, test.everywhere); !bytes.Equal(got, test.want) {
			t.Errorf("for %s the flags are %v, want %v", name, got, test.want)
		}
	}
}
