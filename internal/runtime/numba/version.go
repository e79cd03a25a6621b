package numba

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A job outlives the dap-numba that started it, and a core outlives the job. So both halves of what the
// agent says have a version. Raise one for a change that an older adapter would misread, or that an
// older agent would fail on. The first version of each is written nowhere.
const (
	// channelVersion is in the file "version" of the agent's folder. Version 2 adds the settings
	// trace_compiler and those from always_debug on, the event "interpreted" and the file "python".
	channelVersion = 2
	// recordVersion is in the description of each record. Version 2 is that of a function with a fast copy.
	recordVersion = 2
)

const newerRecordsNotice = "Some Numba functions were compiled under a newer dap-numba, whose records this one cannot read. " +
	"They have no lines, breakpoints or variables: use the dap-numba that started the program."

// versionOf gives the version of an agent's channel, or says why we cannot use it.
func versionOf(dir string) (int, error) {
	data, err := os.ReadFile(filepath.Join(dir, "version"))
	if errors.Is(err, fs.ErrNotExist) {
		return 1, nil
	}
	if err != nil {
		return 0, err
	}
	version, err := strconv.Atoi(strings.TrimSpace(string(data)))
	if err != nil || version < 1 {
		return 0, fmt.Errorf("its version is %.20q", data)
	}
	if version > channelVersion {
		return 0, fmt.Errorf("it comes from a newer dap-numba (its channel has version %d, and this one knows 1 to %d)", version, channelVersion)
	}
	return version, nil
}

// canRead checks the version of a record's description, and tells the user of the first that is too new.
func (r *Runtime) canRead(description string) bool {
	var record struct{ Version int }
	_ = json.Unmarshal([]byte(description), &record) // reading the rest will fail too
	if record.Version <= recordVersion {
		return true
	}
	if !r.hasNewerRecords {
		r.hasNewerRecords, r.notices = true, append(r.notices, newerRecordsNotice)
	}
	return false
}

func foreignAgentNotice(why error) string {
	return fmt.Sprintf("The agent in this process cannot be used: %v. Interpreted code cannot be stopped, "+
		"and breakpoints in libraries may not bind. Attach with the dap-numba that started it.", why)
}
