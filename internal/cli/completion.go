package cli

import (
	"github.com/spf13/cobra"

	"github.com/dap-numba/dap-numba/internal/check"
	"github.com/dap-numba/dap-numba/internal/launch"
)

// completeFlags tells the shell what a flag takes, in whichever commands have it. The rest take files.
func completeFlags(commands []*cobra.Command) {
	completions := map[string]cobra.CompletionFunc{
		"parallel":    cobra.FixedCompletions([]string{launch.Auto, launch.Serial, launch.Threads}, cobra.ShellCompDirectiveNoFileComp),
		"debug-build": cobra.FixedCompletions([]string{launch.Auto, launch.Always}, cobra.ShellCompDirectiveNoFileComp),
		"break":       cobra.FixedCompletions([]string{"py", "cl", "c", "cc", "cpp", "h"}, cobra.ShellCompDirectiveFilterFileExt),
		"checks":      cobra.FixedCompletions(append(check.All.Names(), "default", "all"), cobra.ShellCompDirectiveNoFileComp),
		"cwd":         cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	for _, name := range []string{"print", "max-stops", "depth", "items", "module", "env", "save", "ranks"} {
		completions[name] = cobra.NoFileCompletions
	}
	for _, command := range commands {
		for name, complete := range completions {
			_ = command.RegisterFlagCompletionFunc(name, complete) // it fails for a flag that the command lacks
		}
	}
}
