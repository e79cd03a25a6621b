package source

import (
	"os"
	"path/filepath"
	"strings"
)

// PathMapping pairs a directory as the client knows it with the same as the debuggee does.
type PathMapping struct {
	LocalRoot  string `json:"localRoot"`
	RemoteRoot string `json:"remoteRoot"`
}

// Paths relates the names that the client and the debuggee have for a source file.
type Paths struct {
	mappings  []PathMapping
	real      map[string]string
	spellings map[string]string // the client's name for a real path
}

// NewPaths applies the first mapping that fits a path.
func NewPaths(mappings []PathMapping) *Paths {
	return &Paths{mappings, map[string]string{}, map[string]string{}}
}

// ToDebuggee translates a client's path. One that exists here stays if its mapping leads nowhere: that
// mapping is for code built elsewhere, or is left over from another machine.
func (p *Paths) ToDebuggee(path string) string {
	for _, mapping := range p.mappings {
		moved, ok := reroot(path, mapping.LocalRoot, mapping.RemoteRoot)
		if !ok {
			continue
		}
		if !existsHere(moved) && existsHere(path) {
			return path
		}
		return moved
	}
	return path
}

// existsHere is false for a relative path, since our own working directory means nothing to the program.
func existsHere(path string) bool {
	_, err := os.Stat(path)
	return err == nil && filepath.IsAbs(path)
}

func (p *Paths) toLocal(path string) string {
	for _, mapping := range p.mappings {
		if moved, ok := reroot(path, mapping.RemoteRoot, mapping.LocalRoot); ok {
			return moved
		}
	}
	return path
}

// ToClient translates a debuggee's path. A file reached through a link keeps the name by which the
// client last knew it, so that an editor does not open it twice.
func (p *Paths) ToClient(path string) string {
	if spelling, ok := p.spellings[p.Real(path)]; ok {
		return spelling
	}
	return p.toLocal(path)
}

// Learn notes the client's name for a file, and gives the file's Real path.
func (p *Paths) Learn(clientPath string) string {
	path := p.ToDebuggee(clientPath)
	delete(p.real, path) // it may have been created since
	resolved := p.Real(path)
	if resolved != "" {
		p.spellings[resolved] = clientPath
	}
	return resolved
}

// Alias makes a name in the debug information stand for a file.
func (p *Paths) Alias(name, realPath string) { p.real[name] = realPath }

// Real gives the one absolute path, free of links, of a file that the debuggee names. It is "" if the
// file is not on this machine.
func (p *Paths) Real(path string) string {
	resolved, ok := p.real[path]
	if ok || path == "" {
		return resolved
	}
	// A program built elsewhere names files that are here only under the local root.
	for _, candidate := range []string{path, p.toLocal(path)} {
		if absolute, err := filepath.Abs(candidate); err == nil && resolved == "" {
			resolved, _ = filepath.EvalSymlinks(absolute)
		}
	}
	p.real[path] = resolved
	return resolved
}

// reroot moves a path from under one root to under another. A client's root may be a Windows path.
func reroot(path, from, to string) (string, bool) {
	if from == "" || to == "" {
		return "", false
	}
	from = strings.TrimRight(from, `/\`)
	if isWindows(from) {
		path, from = strings.ReplaceAll(path, `\`, "/"), strings.ReplaceAll(from, `\`, "/")
		if len(path) >= len(from) && strings.EqualFold(path[:len(from)], from) {
			from = path[:len(from)]
		}
	}
	rest, ok := strings.CutPrefix(path, from)
	if !ok || rest != "" && rest[0] != '/' {
		return "", false
	}
	if isWindows(to) {
		rest = strings.ReplaceAll(rest, "/", `\`)
	}
	return strings.TrimRight(to, `/\`) + rest, true
}

func isWindows(root string) bool {
	return len(root) >= 2 && root[1] == ':' || strings.HasPrefix(root, `\\`)
}
