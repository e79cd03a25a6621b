package symbols

import (
	"cmp"
	"debug/dwarf"
	"path/filepath"
	"slices"
	"sort"
)

// Row gives the source position of the code from Addr up to the next row.
type Row struct {
	Addr         uint64
	File         string
	Line, Column int // Line is 0 for code that belongs to none
	Statement    bool
	PrologueEnd  bool
}

// filePath completes a name that is relative to the directory of the compilation.
func (u *Unit) filePath(file *dwarf.LineFile) string {
	if file == nil {
		return ""
	}
	if filepath.IsAbs(file.Name) {
		return filepath.Clean(file.Name)
	}
	directory, _ := u.entry.Val(dwarf.AttrCompDir).(string)
	return filepath.Join(directory, file.Name)
}

func (u *Unit) file(number int) string {
	if files := u.Files(); number >= 0 && number < len(files) {
		return files[number]
	}
	return ""
}

func (u *Unit) readFiles() (paths []string) {
	if reader, _ := u.Debug.Data.LineReader(u.entry); reader != nil {
		for _, file := range reader.Files() {
			paths = append(paths, u.filePath(file))
		}
	}
	return paths
}

func (u *Unit) readRows() (rows []Row) {
	reader, _ := u.Debug.Data.LineReader(u.entry)
	if reader == nil {
		return nil
	}
	paths := map[*dwarf.LineFile]string{}
	var entry dwarf.LineEntry
	for reader.Next(&entry) == nil {
		if entry.EndSequence {
			continue
		}
		if _, ok := paths[entry.File]; !ok {
			paths[entry.File] = u.filePath(entry.File)
		}
		rows = append(rows, Row{u.Debug.bias + entry.Address, paths[entry.File], entry.Line, entry.Column, entry.IsStmt, entry.PrologueEnd})
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(a.Addr, b.Addr) })
	return rows
}

// Rows gives the function's part of the line table, range by range.
func (f *Function) Rows() (rows []Row) {
	all := f.Unit.rows()
	from := func(addr uint64) int { return sort.Search(len(all), func(i int) bool { return all[i].Addr >= addr }) }
	for _, code := range f.Ranges {
		rows = append(rows, all[from(code.Start):from(code.End)]...)
	}
	return rows
}

// RowAt gives the position of an address in the function. Code with no line counts to the one before.
func (f *Function) RowAt(addr uint64) Row {
	all := f.Unit.rows()
	for i := sort.Search(len(all), func(i int) bool { return all[i].Addr > addr }) - 1; i >= 0 && covers(f.Ranges, all[i].Addr); i-- {
		if all[i].Line != 0 {
			return all[i]
		}
	}
	return Row{}
}
