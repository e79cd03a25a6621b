package x86

// Branch emits a jump to one of two labels. It may instead run on into the next, which is about to be
// placed. The depth is how many words of scratch are in use.
type Branch func(isTrue, isFalse, next Label, depth int)

// Negated is a branch's opposite.
func Negated(b Branch) Branch {
	return func(isTrue, isFalse, next Label, depth int) { b(isFalse, isTrue, next, depth) }
}

// Join is the "and" or the "or" of some branches. It short-circuits.
func (a *Assembler) Join(isOr bool, parts []Branch) Branch {
	return func(isTrue, isFalse, next Label, depth int) {
		for _, part := range parts[:len(parts)-1] {
			rest := a.Label()
			if isOr {
				part(isTrue, rest, rest, depth)
			} else {
				part(rest, isFalse, rest, depth)
			}
			a.Place(rest)
		}
		parts[len(parts)-1](isTrue, isFalse, next, depth)
	}
}

// Decide ends a branch on a flag.
func (a *Assembler) Decide(holds Flag, isTrue, isFalse, next Label) {
	if next == isFalse {
		holds, isTrue, isFalse = holds.Opposite(), isFalse, isTrue
	}
	a.JumpIf(holds.Opposite(), isFalse)
	if next != isTrue {
		a.Jump(isTrue)
	}
}
