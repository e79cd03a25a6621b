package headless

import (
	"encoding/json"
	"io"
)

type jsonPrinter struct{ encoder *json.Encoder }

// NewJSONPrinter writes one object a line. Its "event" says which kind it is.
func NewJSONPrinter(out io.Writer) Printer {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return jsonPrinter{encoder}
}

func (p jsonPrinter) Stop(stop Stop) error {
	return p.encoder.Encode(struct {
		Event string `json:"event"`
		Stop
	}{"stopped", stop})
}

// Finding leaves each to the Summary, when its count is known.
func (jsonPrinter) Finding(Finding) error { return nil }

func (p jsonPrinter) Summary(summary Summary) error {
	for _, finding := range summary.Findings {
		err := p.encoder.Encode(struct {
			Event string `json:"event"`
			Finding
		}{"finding", finding})
		if err != nil {
			return err
		}
	}
	return p.encoder.Encode(struct {
		Event    string `json:"event"`
		Findings int    `json:"findings"`
		Summary
	}{"summary", len(summary.Findings), summary})
}

func (p jsonPrinter) Output(from Origin, category, text string) error {
	return p.encoder.Encode(struct {
		Event    string `json:"event"`
		Category string `json:"category"`
		Text     string `json:"text"`
		Origin
	}{"output", category, text, from})
}

func (p jsonPrinter) Exit(from Origin, status int) error {
	return p.encoder.Encode(struct {
		Event  string `json:"event"`
		Status int    `json:"status"`
		Origin
	}{"exited", status, from})
}
