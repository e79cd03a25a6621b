package regularfile

import (
	"bytes"
	"encoding/json"
	"io"
)

// Tail follows a file to which another process adds lines of JSON.
type Tail[Record any] struct{ offset int64 }

// Read gives the whole lines that have come since the last call, leaving out any that is no Record.
func (t *Tail[Record]) Read(path string) (records []Record, err error) {
	file, _, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	const most = 16 << 20
	data, _ := io.ReadAll(io.NewSectionReader(file, t.offset, most)) // the rest is read next time
	for line := range bytes.Lines(data[:bytes.LastIndexByte(data, '\n')+1]) {
		t.offset += int64(len(line))
		var record Record
		if json.Unmarshal(line, &record) == nil {
			records = append(records, record)
		}
	}
	return records, nil
}
