package e2e

import (
	"bufio"
	"bytes"
	"flag"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-dap"

	"github.com/dap-numba/dap-numba/internal/testenv"
)

var attaches = flag.Int("attaches", 60, "how many sessions TestSoakJob gives each job")

// TestSoakJob attaches to one job again and again, and leaves it at any point of a random session.
func TestSoakJob(t *testing.T) {
	testenv.OnlyIn(t, "make soak", *soak)
	program := filepath.Join(testenv.Root(), "e2e", "testdata", "soak", "job.py")
	for _, stack := range testenv.Stacks {
		t.Run(stack.Name, func(t *testing.T) {
			stack.Require(t)
			end := filepath.Join(t.TempDir(), "end")
			job := exec.Command(binary, "exec", "--python", stack.Python, program, end)
			var complaints bytes.Buffer
			job.Stderr = &complaints
			pipe, err := job.StdoutPipe()
			check(t, err)
			check(t, job.Start())
			defer func() {
				_ = job.Process.Kill() // it has ended, unless the test has failed
				_ = job.Wait()
				if complaints.Len() > 0 {
					t.Errorf("the job wrote:\n%s", &complaints)
				}
			}()
			output := bufio.NewReader(pipe)
			_, err = output.ReadString('\n')
			check(t, err)

			for seed := range uint64(*attaches) {
				visit(t, job.Process.Pid, program, seed)
			}

			check(t, os.WriteFile(end, nil, 0o600))
			result, err := io.ReadAll(output)
			check(t, err)
			check(t, job.Wait())
			rounds, _, _ := strings.Cut(string(result), " ")
			plain, err := exec.Command(stack.Python, program, rounds).Output()
			check(t, err)
			check(t, same("ready\n"+string(result), string(plain)))
		})
	}
}

// visiting is one session of TestSoakJob.
type visiting struct {
	*testing.T
	*editor
	program string
	random  *rand.Rand
	// did is what to say after a failure.
	did []string
}

func visit(t *testing.T, pid int, program string, seed uint64) {
	e, err := openEditor(profiles[seed%2], ".", os.Environ())
	check(t, err)
	v := &visiting{T: t, editor: e, program: program, random: rand.New(rand.NewPCG(seed, 1))}
	defer func() {
		if t.Failed() {
			t.Logf("session %d did: %s\n%s", seed, strings.Join(v.did, ", "), e.transcript())
		}
	}()
	check(t, e.Call("attach", map[string]any{"processId": pid}, nil))
	for range 1 + v.random.IntN(5) {
		[]func(){v.stopInterpreted, v.stopCompiled, v.stepOut, v.pause}[v.random.IntN(4)]()
	}
	v.leave()
}

func (v *visiting) breakAt(marker string) {
	v.did = append(v.did, marker)
	breakpoints := []dap.SourceBreakpoint{}
	if line, err := (&scenario{}).lineOf(v.program, marker); err == nil {
		breakpoints = append(breakpoints, dap.SourceBreakpoint{Line: line})
	}
	_, err := v.SetBreakpoints(v.program, breakpoints)
	check(v, err)
}

func (v *visiting) stopAt(marker string) {
	v.breakAt(marker)
	check(v, v.move("continue"))
	check(v, (&scenario{editor: v.editor}).at([]string{marker}))
}

func (v *visiting) expect(expression, want string) {
	row, err := v.evaluate(expression, "repl")
	check(v, err)
	check(v, same(row.Value, want))
}

func (v *visiting) stopInterpreted() {
	v.stopAt("@interpreted")
	v.expect("bool(np.isclose(part, grid.sum()))", "True")
}

func (v *visiting) stopCompiled() {
	v.stopAt("@compiled")
	v.expect("grid.fill(-1)", "None")
	v.expect("bool(np.median(grid) >= 0 and relax(grid.copy(), turn) > 0 and not ended.is_set())", "True")
}

func (v *visiting) stepOut() {
	v.stopAt("@compiled")
	v.breakAt("@nowhere")
	check(v, v.move("stepOut"))
	check(v, same(v.frame.Name, "main"))
}

// pause may find the interpreter anywhere, even in starting debugpy. A copy of that may fail, but the job must not.
func (v *visiting) pause() {
	v.breakAt("@nowhere")
	check(v, v.proceed("continue"))
	time.Sleep(time.Duration(v.random.IntN(5000)) * time.Microsecond)
	check(v, v.move("pause"))
	if _, err := v.evaluate("sorted(str(n) for n in range(1000))", "repl"); err != nil {
		v.Logf("after a pause: %v", err)
	}
}

func (v *visiting) leave() {
	choice := v.random.IntN(4)
	v.did = append(v.did, []string{"disconnect", "continue", "next", "SIGTERM"}[choice])
	switch choice {
	case 1:
		check(v, v.proceed("continue"))
	case 2:
		check(v, v.proceed("next"))
	case 3:
		_, err := v.Send("evaluate", dap.EvaluateArguments{Expression: "sum(range(10**7))", FrameId: v.frame.Id, Context: "repl"})
		check(v, err)
		v.watchdog.Stop()
		check(v, syscall.Kill(v.AdapterPID(), syscall.SIGTERM))
		_ = v.Wait() // it was ended
		return
	}
	check(v, v.close())
}
