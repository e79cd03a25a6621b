package types

import "context"

// Task is the request on whose behalf something long is done.
type Task interface {
	// Run calls work and gives its error. Other requests may be served meanwhile, so work must touch
	// nothing shared but Memory. It must return soon after ctx ends: the request is then cancelled, or
	// the program is about to resume. Any goroutine may call progress, with a fraction from 0 to 1.
	Run(title string, work func(ctx context.Context, progress func(done float64)) error) error
}

// Inline is a Task that cannot be cancelled, and reports to no one.
type Inline struct{}

// Run implements Task.
func (Inline) Run(_ string, work func(context.Context, func(float64)) error) error {
	return work(context.Background(), func(float64) {})
}
