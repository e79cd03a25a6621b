package origins

import "slices"

// pair says that a line of a template gave a line of a program. Both are indexes.
type pair struct{ copy, written int }

// alignment is the best way in which a template could have given some lines.
type alignment struct {
	template template
	keys     []string
	pairs    []pair
	score    int
}

// chain is an alignment in the making, from its last pair backwards.
type chain struct {
	pair
	score    int
	previous *chain
}

func (c *chain) total() int {
	if c == nil {
		return 0
	}
	return c.score
}

// align keeps the template's order, but for going back within a loop. If it repeats, all of it is one.
func align(t template, keys []string, repeats bool) alignment {
	// A jump costs less than any match gains: it only settles which of two equal lines is meant.
	const gain, jump = 4, 1
	reach := t.reaches(repeats)
	endingAt := make([]*chain, len(t))
	bestBefore := make([]*chain, len(t)+1)
	for i, key := range keys {
		var neighbour *chain // ends on the line above, before this key
		for j := range t {
			if t[j].isBlank() {
				continue
			}
			old := endingAt[j]
			if fit := t[j].fit(key); fit > 0 {
				from := bestBefore[reach[j]]
				score := from.total() - jump
				if neighbour != nil && neighbour.score >= score {
					from, score = neighbour, neighbour.score
				}
				if score += gain * fit; score > old.total() {
					endingAt[j] = &chain{pair{i, j}, score, from}
				}
			}
			neighbour = old
		}
		for j, c := range endingAt {
			bestBefore[j+1] = bestBefore[j]
			if c.total() > bestBefore[j].total() {
				bestBefore[j+1] = c
			}
		}
	}
	a := alignment{template: t, keys: keys, score: bestBefore[len(t)].total()}
	for c := bestBefore[len(t)]; c != nil; c = c.previous {
		a.pairs = append(a.pairs, c.pair)
	}
	slices.Reverse(a.pairs)
	return a
}

// reaches gives, for each line, how many of the first lines may have been copied before it.
func (t template) reaches(repeats bool) []int {
	reach := make([]int, len(t))
	for j := len(t) - 1; j >= 0; j-- {
		switch {
		case repeats:
			reach[j] = len(t)
		case t[j].loop == 0:
			reach[j] = j
		case j+1 < len(t) && t[j+1].loop == t[j].loop:
			reach[j] = reach[j+1]
		default:
			reach[j] = j + 1
		}
	}
	return reach
}

// evidence counts the characters that match, each line of the template once.
func (a alignment) evidence() (count int) {
	seen := map[int]bool{}
	for _, p := range a.pairs {
		if !seen[p.written] {
			count += a.template[p.written].fit(a.keys[p.copy])
		}
		seen[p.written] = true
	}
	return count
}

// differences counts the lines on either side that the other cannot account for.
func (a alignment) differences(canGrow bool) (count int) {
	copied := map[int]bool{}
	for _, p := range a.pairs {
		copied[p.written] = true
	}
	for j := range a.template {
		if a.template[j].isRequired() && !copied[j] {
			count++
		}
	}
	if !canGrow {
		count += filled(a.keys) - len(a.pairs)
	}
	return count
}

func filled(keys []string) (count int) {
	for _, key := range keys {
		if key != "" {
			count++
		}
	}
	return count
}

// implied gives the pairs that follow from the lines around them: blank lines, and bare holes.
func (a alignment) implied() (pairs []pair) {
	from := pair{-1, -1}
	for _, to := range append(slices.Clone(a.pairs), pair{len(a.keys), len(a.template)}) {
		var holes []int
		for j := from.written + 1; j < to.written; j++ {
			if !a.template[j].isBlank() {
				holes = append(holes, j)
			}
		}
		inStep := to.copy-from.copy == to.written-from.written
		for i := from.copy + 1; i < to.copy; i++ {
			opposite := from.written + i - from.copy
			switch {
			case inStep && a.keys[i] == "" && a.template[opposite].isBlank():
				pairs = append(pairs, pair{i, opposite})
			case len(holes) == 1 && a.keys[i] != "" && a.template[holes[0]].loose.hasHoles():
				pairs = append(pairs, pair{i, holes[0]})
			}
		}
		from = to
	}
	return pairs
}
