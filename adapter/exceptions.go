package adapter

import (
	"errors"
	"slices"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/debugger"
)

func exceptionFamily() family {
	return family{
		map[string]command{
			"setExceptionBreakpoints": handler(initialized, setExceptionBreakpoints),
			"exceptionInfo":           handler(stopped, exceptionInfo),
		},
		func(c *dap.Capabilities) {
			c.SupportsExceptionInfoRequest, c.ExceptionBreakpointFilters = true, exceptionFilters
		},
	}
}

var exceptionFilters = []dap.ExceptionBreakpointsFilter{
	{Filter: "raised", Label: "Raised Exceptions", Description: "Stop wherever compiled code raises an exception."},
	{Filter: "uncaught", Label: "Uncaught Exceptions", Description: "Stop where an exception is raised that will leave compiled code.", Default: true},
	{Filter: "nan", Label: "NaN", Description: "Stop where Numba code first stores a NaN in a local or an array element."},
}

func setExceptionBreakpoints(r *request, arguments dap.SetExceptionBreakpointsArguments) (any, error) {
	names := arguments.Filters
	for _, option := range arguments.FilterOptions {
		names = append(names, option.FilterId)
	}
	r.session.Breakpoints().SetExceptionFilters(debugger.ExceptionFilters{
		Uncaught: slices.Contains(names, "uncaught"), Raised: slices.Contains(names, "raised"), NaN: slices.Contains(names, "nan"),
	})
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
	return body, nil
}

// headline is the last line of a traceback.
func headline(exception *debugger.Exception) string {
	if exception.Message == "" {
		return exception.Class
	}
	return exception.Class + ": " + exception.Message
}
