package delve_test

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/dap-numba/dap-numba/internal/backend/conformance"
	"github.com/dap-numba/dap-numba/internal/backend/delve"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestConformance(t *testing.T) { conformance.Run(t, delve.Launch, delve.Attach) }
