package headless

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dap-numba/dap-numba/types/export"
)

// stopNumber in a file's name keeps each stop's array, in place of only the last.
const stopNumber = "{stop}"

// unsavedStatus replaces the status of a program that succeeds, if an array was never saved.
const unsavedStatus = 2

// Saved is the outcome of writing an array at a stop.
type Saved struct {
	Expression string `json:"expression"`
	File       string `json:"file"`
	Note       string `json:"note,omitempty"`
	Error      string `json:"error,omitempty"`

	// held is where the array waits, if its stop may never be reported.
	held string
}

type save struct {
	expression, file string
	succeeded        bool
}

func parseSaves(written []string) (saves []save, err error) {
	for _, text := range written {
		at := separatorIn(text)
		if at < 1 {
			return nil, fmt.Errorf("--save needs EXPR=FILE, not %q", text)
		}
		file := strings.TrimSpace(text[at+1:])
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(file, "~/") { // shells leave it after "="
			file = home + file[1:]
		}
		if file, err = filepath.Abs(file); err == nil {
			err = export.Check(file)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot save %s: %w", text, err)
		}
		saves = append(saves, save{expression: strings.TrimSpace(text[:at]), file: file})
	}
	return saves, nil
}

// separatorIn finds the first "=" that is no part of a comparison or of a call.
func separatorIn(text string) int {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch character := text[at]; {
		case strings.IndexByte("=<>!", character) >= 0 && strings.HasPrefix(text[at+1:], "="):
			at++
		case character == '(' || character == '[':
			depth++
		case character == ')' || character == ']':
			depth--
		case character == '=' && depth <= 0:
			return at
		}
	}
	return -1
}

// save writes the arrays. Those of a tentative stop must not yet replace any file.
func (s *session) save(frame int, tentative bool) (all []Saved) {
	for i, wanted := range s.saves {
		saved := Saved{Expression: wanted.expression, File: s.numbered(wanted.file)}
		path := saved.File
		if tentative {
			path = filepath.Join(filepath.Dir(path), fmt.Sprintf(".dap-numba-%d-%d%s", s.origin.Process, i, filepath.Ext(path)))
			saved.held = path
		}
		var body struct{ Note string }
		arguments := map[string]any{"expression": wanted.expression, "frameId": frame, "path": path, "fields": s.Fields}
		if err := s.client.Call("dap-numba/arraySave", arguments, &body); err != nil {
			saved.Error = err.Error()
		}
		saved.Note = body.Note
		all = append(all, saved)
	}
	return all
}

func (s *session) numbered(file string) string {
	rank := 0
	if s.Rank != nil {
		rank = *s.Rank
	}
	return strings.NewReplacer(stopNumber, strconv.Itoa(s.stops+1), "{rank}", strconv.Itoa(rank), "{process}", strconv.Itoa(s.origin.Process)).Replace(file)
}

// keep settles the files of a stop that is about to be reported.
func (s *session) keep(stop Stop) {
	for i := range stop.Saved {
		saved := &stop.Saved[i]
		if saved.held != "" && saved.Error == "" {
			saved.File = s.numbered(s.saves[i].file)
			if err := os.Rename(saved.held, saved.File); err != nil {
				saved.Error = err.Error()
			}
		}
		s.saves[i].succeeded = s.saves[i].succeeded || saved.Error == ""
	}
}

// dropHeld removes the files of an exception that did not end the program.
func (s *session) dropHeld() {
	if s.escaped != nil {
		for _, saved := range s.escaped.Saved {
			_ = os.Remove(saved.held) // it may have been kept, or never written
		}
	}
}

func (s *session) neverSaved() (warnings []string) {
	for _, wanted := range s.saves {
		if !wanted.succeeded {
			warnings = append(warnings, fmt.Sprintf("%s was not saved to %s at any stop.", wanted.expression, relative(wanted.file)))
		}
	}
	return warnings
}
