package adapter

import "github.com/google/go-dap"

// progress is one piece of slow work. If it is a request's, the user can cancel it.
type progress struct {
	out     *outbox
	id      string
	request int
}

func (p progress) Begin(title string) {
	p.out.sendNow("progressStart", dap.ProgressStartEventBody{ProgressId: p.id, Title: title, RequestId: p.request, Cancellable: p.request != 0})
}

func (p progress) Update(fraction float64) {
	p.out.sendNow("progressUpdate", dap.ProgressUpdateEventBody{ProgressId: p.id, Percentage: int(100 * fraction)})
}

func (p progress) End() { p.out.sendNow("progressEnd", dap.ProgressEndEventBody{ProgressId: p.id}) }
