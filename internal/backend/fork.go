package backend

// Forker is a Process that can be copied while it is stopped.
type Forker interface {
	// Fork makes a copy with one thread, which has every signal blocked and jumps to some code, on the free
	// part of its own stack. The code must work at any address, and never return. The copy has no traps, is not
	// traced, and leads a session of its own. It is no child of the process, which sees nothing of it.
	Fork(thread int, code []byte) (pid int, err error)
}
