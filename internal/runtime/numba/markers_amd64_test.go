package numba

import (
	"slices"
	"testing"
)

// A breakpoint takes its line from its first site, so the order shows.
func TestMarkersComeInTheOrderOfTheCode(t *testing.T) {
	var code []byte
	var want, got []int64
	for site := byte(40); site > 0; site-- {
		code = slices.Concat(code, markerStart, []byte{site, 0, 0, markerTag})
		want = append(want, int64(site))
	}
	for _, site := range findMarkers(code) {
		got = append(got, site)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the sites are %v, want %v", got, want)
	}
}
