package backend

import "syscall"

// Refusal fails at everything, for a Process that can do only some things to embed.
type Refusal struct{ Reason error }

// Image implements Process.
func (r Refusal) Image() (Image, error) { return Image{}, r.Reason }

// Step implements Process.
func (r Refusal) Step(int) error { return r.Reason }

// Interrupt implements Process.
func (Refusal) Interrupt() {}

// Signal implements Process.
func (r Refusal) Signal(syscall.Signal) error { return r.Reason }

// Registers implements Process.
func (r Refusal) Registers(int) (Registers, error) { return Registers{}, r.Reason }

// Call implements Process.
func (r Refusal) Call(int, uint64) error { return r.Reason }

// ReadMemory implements Process.
func (r Refusal) ReadMemory([]byte, uint64) error { return r.Reason }

// WriteMemory implements Process.
func (r Refusal) WriteMemory([]byte, uint64) error { return r.Reason }

// Patch implements Process.
func (r Refusal) Patch([]byte, uint64) error { return r.Reason }

// AddCode implements Process.
func (r Refusal) AddCode(uint64, func(uint64) []byte) (uint64, error) { return 0, r.Reason }

// SetTrap implements Process.
func (r Refusal) SetTrap(uint64) error { return r.Reason }

// ClearTrap implements Process.
func (r Refusal) ClearTrap(uint64) error { return r.Reason }

// SetWatches implements Process.
func (r Refusal) SetWatches([]Watch) error { return r.Reason }

// Detach implements Process.
func (r Refusal) Detach() error { return r.Reason }
