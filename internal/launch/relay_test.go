package launch

import (
	"slices"
	"testing"
)

func TestARelayOutlivesAPanic(t *testing.T) {
	var delivered []string
	relay, err := NewRelay(func(text string) {
		if text == "first" {
			panic("on purpose")
		}
		delivered = append(delivered, text)
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"first", "second"} {
		if _, err := relay.Input.WriteString(text); err != nil {
			t.Fatal(err)
		}
		relay.Flush()
	}
	if err := relay.Close(); err != nil || !slices.Equal(delivered, []string{"second"}) {
		t.Errorf("delivered %q: %v", delivered, err)
	}
}
