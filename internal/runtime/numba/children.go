package numba

// FollowChildren has the agent in each new Python process connect to a socket, and wait. With "",
// they only let a debugger attach.
func (r *Runtime) FollowChildren(socket string) error {
	if r.agent == nil {
		return nil
	}
	return r.agent.write("children", []byte(socket))
}

// ExpectProgram has the agent in the Python that a launcher starts for the program connect to a socket, and wait.
func (r *Runtime) ExpectProgram(socket string) error {
	if r.agent == nil {
		return nil
	}
	return r.agent.write("launcher", []byte(socket+"\x00"+r.plan.Target()))
}
