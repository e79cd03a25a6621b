package debugger

// Optimiser is a Native whose code runs optimised until it is looked at.
type Optimiser interface {
	// KeepDebugBuild has calls leave optimised code as soon as they can, until it is told otherwise.
	KeepDebugBuild(always bool)
}
