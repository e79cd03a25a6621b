package dapio

// DebugBuildRequest moves every Numba call to its debug build at its next loop, or lets the calls move back.
const DebugBuildRequest = "dap-numba/debugBuild"

// DebugBuildArguments are that request's.
type DebugBuildArguments struct {
	Always bool `json:"always"`
}
