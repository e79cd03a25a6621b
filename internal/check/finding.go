package check

// Finding is a fault, at the access or the operation that a thread has stopped for.
type Finding struct {
	Check Set
	// Message names the data and the iteration or work-item, in one line.
	Message string
	// Related are the other places that matter, such as a race's earlier access.
	Related []Place
	// Advice is one sentence that says what usually cures it.
	Advice string
}

// Place is a line that has a part in a Finding.
type Place struct {
	// What begins a sentence that the place ends, as in "Iteration 2 wrote it".
	What     string `json:"what"`
	Function string `json:"name"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	// Cell is set by a client that knows the File to be a notebook's.
	Cell int `json:"cell,omitempty"`
	// Source is the line's text. The adapter fills it in.
	Source string `json:"source,omitempty"`
}

// Summary is what the checks of one process came to.
type Summary struct {
	// Counts may have several for one line, which add up.
	Counts []Count `json:"counts"`
	// Unchecked has a sentence for each thing that a check could not see.
	Unchecked []string `json:"unchecked"`
	// Functions and Kernels count those that were built with checks.
	Functions int `json:"functions"`
	Kernels   int `json:"kernels"`
}

// Count is how often a line was at fault.
type Count struct {
	// Check is a Kind's Name.
	Check string `json:"check"`
	File  string `json:"file"`
	Line  int    `json:"line"`
	Times uint64 `json:"count"`
}

// Add joins two summaries.
func (s *Summary) Add(other Summary) {
	s.Counts = append(s.Counts, other.Counts...)
	s.Unchecked = append(s.Unchecked, other.Unchecked...)
	s.Functions += other.Functions
	s.Kernels += other.Kernels
}
