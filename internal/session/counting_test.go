package session

import "testing"

func TestOnlyHitsThatAreNotPickedMayPass(t *testing.T) {
	const horizon = 30
	for _, operator := range []string{"", "==", "<", "<=", ">", ">=", "%"} {
		for operand := 1; operand < 8; operand++ {
			for hit := range 12 {
				c, want := hitCondition{operator, operand}, 0
				for want < horizon && !c.picks(hit+want+1) {
					want++
				}
				if got := min(c.passesAfter(hit), horizon); got != want {
					t.Errorf("%v after hit %d lets %d pass, want %d", c, hit, got, want)
				}
			}
		}
	}
}
