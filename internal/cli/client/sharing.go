package client

import "sync"

// waiters are the requests of a shared Client that have no response yet.
type waiters struct {
	mu      sync.Mutex
	byID    map[int]func(Message)
	failure error // once the adapter has gone
}

// Share lets any goroutine use Call and Begin, in place of Await and NextEvent. The caller must then run listen,
// which passes on each event and each response in order, until the adapter ends. Those must not wait for a Call.
func (c *Client) Share() (listen func(hear func(event Message))) {
	c.waiters = &waiters{byID: map[int]func(Message){}}
	return func(hear func(Message)) {
		for {
			message, err := c.read()
			switch {
			case err != nil:
				c.waiters.fail(err)
				return
			case message.Type == "response":
				c.waiters.take(message.RequestSeq)(message)
			default:
				hear(message)
			}
		}
	}
}

// Begin makes a request of a shared Client. Unless it gives an error, then is called once with the response.
func (c *Client) Begin(command string, arguments any, then func(Message)) error {
	w := c.waiters
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.failure != nil {
		return w.failure
	}
	request, err := c.Send(command, arguments)
	if err == nil {
		w.byID[request] = then
	}
	return err
}

func (c *Client) callShared(command string, arguments, body any) error {
	responses := make(chan Message, 1)
	if err := c.Begin(command, arguments, func(response Message) { responses <- response }); err != nil {
		return err
	}
	return (<-responses).outcome(body)
}

func (w *waiters) take(request int) func(Message) {
	w.mu.Lock()
	defer w.mu.Unlock()
	then, isAwaited := w.byID[request]
	if !isAwaited {
		return func(Message) {}
	}
	delete(w.byID, request)
	return then
}

func (w *waiters) fail(err error) {
	w.mu.Lock()
	left := w.byID
	w.byID, w.failure = nil, err
	w.mu.Unlock()
	for _, then := range left {
		then(Message{Type: "response", Message: err.Error()})
	}
}
