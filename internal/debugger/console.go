package debugger

// Console takes what expressions print, and what the user should know about them. It lasts for the session.
type Console struct {
	output func(category, text string)
	said   map[string]bool
}

// Print passes on an expression's output. It needs no lock.
func (c *Console) Print(text string) { c.output("stdout", text) }

// Say tells the user something, in a line.
func (c *Console) Say(text string) { c.output("console", text+"\n") }

// SayOnce is Say for what would else be repeated at each pass.
func (c *Console) SayOnce(text string) {
	if !c.said[text] {
		c.said[text] = true
		c.Say(text)
	}
}
