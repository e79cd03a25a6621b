package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// checkJupyter starts each kernel of ours that this interpreter's Jupyter finds.
func (e *examination) checkJupyter(ctx context.Context) finding {
	switch ipykernel := e.survey.Ipykernel; {
	case ipykernel.Missing:
		return finding{absent, "This interpreter has no ipykernel, which only notebooks need.", "For those, run: " + e.install("ipykernel")}
	case ipykernel.Error != "":
		return finding{absent, "Importing ipykernel fails: " + ipykernel.Error, "For notebooks, run: " + e.install("ipykernel")}
	}
	advice := "dap-numba kernel install --python " + e.python()
	output, err := outputOf(ctx, e.python(), e.program("notebook.py"))
	var trials []struct{ Name, Error string }
	if err == nil {
		err = json.Unmarshal([]byte(lastLine(output)), &trials)
	}
	if err != nil {
		return finding{broken, fmt.Sprintf("Its kernels cannot be listed: %v", err), "Install it again: " + e.install("ipykernel")}
	}
	if len(trials) == 0 {
		return finding{absent, "No kernel of ours is installed.", "To debug notebooks, run: " + advice}
	}
	var names []string
	for _, trial := range trials {
		if trial.Error != "" {
			return finding{broken, fmt.Sprintf("The kernel %s does not work: %s", trial.Name, trial.Error), "Install it again: " + advice + " --name " + trial.Name}
		}
		names = append(names, trial.Name)
	}
	return finding{good, fmt.Sprintf("Started %s, and ran a cell.", strings.Join(names, " and ")), ""}
}

// PythonForKernel gives the path of an interpreter, if it has ipykernel. An empty name means the one that a launch would choose.
func PythonForKernel(ctx context.Context, python string) (string, error) {
	e := &examination{choosing: "with --python"}
	defer e.close()
	if found := e.checkPython(ctx, python); found.verdict != good {
		return "", errors.New(found.detail + "\n" + found.advice)
	}
	switch ipykernel := e.survey.Ipykernel; {
	case ipykernel.Missing:
		return "", fmt.Errorf("%s has no ipykernel. Name another interpreter with --python, or run: %s", e.python(), e.install("ipykernel"))
	case ipykernel.Error != "":
		return "", fmt.Errorf("%s cannot import ipykernel: %s", e.python(), ipykernel.Error)
	}
	return e.python(), nil
}
