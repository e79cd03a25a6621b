package opencl

import (
	"github.com/dap-numba/dap-numba/internal/expr/clc"
	"github.com/dap-numba/dap-numba/internal/runtime/opencl/debugbuild"
)

type programNames struct {
	*debugbuild.Names
	call stoppedCall
}

func (programNames) Function(string) (clc.Function, bool) { return clc.Function{}, false }
