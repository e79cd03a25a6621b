package numba

// FollowChildren has the agent in each new Python process connect to a socket, and wait. With "",
// they only let a debugger attach.
func (r *Runtime) FollowChildren(socket string) error {
	if r.agent == nil {
		return nil
	}
	return r.agent.write("children", []byte(socket))
}
