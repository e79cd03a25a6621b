package source

import "testing"

func TestPathMappings(t *testing.T) {
	paths := NewPaths([]PathMapping{{`C:\Work\`, "/srv/work"}, {"/home/me", "/app/"}})
	for client, debuggee := range map[string]string{`C:\Work\a b\x.py`: "/srv/work/a b/x.py", "/home/me/x.py": "/app/x.py", "/home/meg/x.py": "/home/meg/x.py"} {
		if there, back := paths.ToDebuggee(client), paths.ToClient(debuggee); there != debuggee || back != client {
			t.Errorf("%s became %s, and %s became %s", client, there, debuggee, back)
		}
	}
}
