package doctor

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const installPoCL = "Install PoCL, from 3.1 to 7.1: `conda install -c conda-forge pocl=7.1`, or Debian's pocl-opencl-icd.\n" +
	"If it is installed, point OCL_ICD_VENDORS at the folder of its pocl.icd."

type device struct {
	Runtime, Name string
	IsCPU         bool
}

var poclVersion = regexp.MustCompile(`PoCL [\d.]+`)

func (e *examination) checkOpenCL(ctx context.Context) finding {
	if e.survey == nil || e.survey.Pyopencl.Missing {
		return checkRegistered()
	}
	pyopencl := e.survey.Pyopencl
	if pyopencl.Error != "" {
		return finding{broken, "Importing pyopencl fails: " + pyopencl.Error, "Install it again: " + e.install("pyopencl")}
	}
	first := slices.IndexFunc(pyopencl.Devices, func(d device) bool { return d.IsCPU })
	if first < 0 {
		return finding{absent, "pyopencl finds no CPU device, and only there can kernels be stopped.", installPoCL}
	}
	runtime := pyopencl.Devices[first].Runtime
	found := e.try(ctx, "kernel.py", cmp.Or(poclVersion.FindString(runtime), strings.TrimSpace(runtime)), "a kernel", installPoCL)
	if found.verdict == good && first > 0 {
		found.advice = "The first device is " + pyopencl.Devices[0].Name + ", where kernels cannot be stopped.\n" +
			"For pyopencl's create_some_context, PYOPENCL_CTX=portable selects PoCL."
	}
	return found
}

// checkRegistered looks for runtimes as the loader of a C host would.
func checkRegistered() finding {
	vendors := cmp.Or(os.Getenv("OCL_ICD_VENDORS"), "/etc/OpenCL/vendors")
	files := []string{vendors}
	if entries, err := os.ReadDir(vendors); err == nil {
		for _, entry := range entries {
			files = append(files, filepath.Join(vendors, entry.Name()))
		}
	}
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return filepath.Ext(file) != ".icd" }) {
		text, _ := os.ReadFile(file) // the loader passes over an unreadable one too
		if library := strings.TrimSpace(string(text)); strings.Contains(library, "libpocl") || strings.Contains(library, "libintelocl") {
			return finding{good, filepath.Base(library) + " is registered in " + file + ".", "Without pyopencl, no kernel was tried."}
		}
	}
	return finding{absent, "No runtime for the CPU is registered in " + vendors + ".", installPoCL}
}
