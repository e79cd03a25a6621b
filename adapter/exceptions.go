package adapter

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/dapio"
	"github.com/dap-numba/dap-numba/internal/debugger"
	"github.com/dap-numba/dap-numba/internal/source"
)

func exceptionFamily() family {
	return family{
		map[string]command{
			"setExceptionBreakpoints": handler(initialized, setExceptionBreakpoints),
			"exceptionInfo":           handler(stopped, exceptionInfo),
			dapio.FindingRequest:      handler(stopped, finding),
		},
		func(c *dap.Capabilities) {
			c.SupportsExceptionInfoRequest, c.ExceptionBreakpointFilters = true, exceptionFilters
		},
	}
}

var exceptionFilters = append([]dap.ExceptionBreakpointsFilter{
	{Filter: "raised", Label: "Raised Exceptions", Description: "Stop wherever compiled code raises an exception."},
	{Filter: "uncaught", Label: "Uncaught Exceptions", Description: "Stop where an exception is raised that will leave compiled code.", Default: true},
}, checkFilters()...)

// checkFilters keeps NaN third in the whole list, where it was released.
func checkFilters() (filters []dap.ExceptionBreakpointsFilter) {
	for _, one := range slices.AppendSeq([]check.Set{check.NaN}, (check.All &^ check.NaN).Each()) {
		kind := one.Kind()
		filters = append(filters, dap.ExceptionBreakpointsFilter{Filter: kind.Name, Label: kind.Label, Description: "Stop where " + kind.Fault + "."})
	}
	return filters
}

func setExceptionBreakpoints(r *request, arguments dap.SetExceptionBreakpointsArguments) (any, error) {
	names := arguments.Filters
	for _, option := range arguments.FilterOptions {
		names = append(names, option.FilterId)
	}
	filters := debugger.ExceptionFilters{Uncaught: slices.Contains(names, "uncaught"), Raised: slices.Contains(names, "raised")}
	for _, name := range names {
		filters.Checks |= check.Named(name)
	}
	r.session.Breakpoints().SetExceptionFilters(filters)
	// An editor may remember another debugger's filters, so one that we lack fails alone.
	outcomes := make([]dap.Breakpoint, len(names))
	for i, name := range names {
		outcomes[i].Verified = slices.ContainsFunc(exceptionFilters, func(f dap.ExceptionBreakpointsFilter) bool { return f.Filter == name })
		if !outcomes[i].Verified {
			outcomes[i].Message = "There is no such exception filter."
		}
	}
	return dap.SetExceptionBreakpointsResponseBody{Breakpoints: outcomes}, nil
}

func exceptionInfo(r *request, arguments dap.ExceptionInfoArguments) (any, error) {
	exception := r.stop.Exception
	if exception == nil || arguments.ThreadId != r.stop.Thread {
		return nil, errors.New("this thread has not stopped for an exception")
	}
	body := dap.ExceptionInfoResponseBody{
		ExceptionId: exception.Class, Description: exception.Message, BreakMode: "always",
		Details: &dap.ExceptionDetails{TypeName: exception.Class, Message: exception.Message},
	}
	if exception.Uncaught {
		body.BreakMode = "unhandled"
	}
	body.Details.StackTrace = exception.Text
	if exception.Finding != nil {
		body.Details.StackTrace = explanation(r, exception.Finding)
	}
	return body, nil
}

// explanation writes places as editors' links are written.
func explanation(r *request, found *check.Finding) string {
	var lines []string
	for _, place := range placesOf(r, found) {
		lines = append(lines, fmt.Sprintf("%s in %s at %s:%d", place.What, place.Function, place.File, place.Line))
	}
	return strings.Join(append(lines, found.Advice), "\n")
}

func placesOf(r *request, found *check.Finding) []check.Place {
	places := append([]check.Place{}, found.Related...)
	for i, place := range places {
		text, _ := source.ReadText(r.sources.pathOf(*r.sources.describe(place.File))) // a place is worth giving without it
		places[i].Source, _ = source.LineOf(text, place.Line)
		places[i].File = r.sources.nameOf(place.File)
	}
	return places
}

func finding(r *request, _ struct{}) (any, error) {
	exception := r.stop.Exception
	if exception == nil || exception.Finding == nil {
		return nil, errors.New("the program has not stopped for a finding")
	}
	found := exception.Finding
	return dapio.Finding{Check: found.Check.Kind().Name, Message: found.Message, Related: placesOf(r, found), Advice: found.Advice}, nil
}

// headline is the last line of a traceback.
func headline(exception *debugger.Exception) string {
	if exception.Message == "" {
		return exception.Class
	}
	return exception.Class + ": " + exception.Message
}
