package launch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func command(t *testing.T, arguments Arguments) (args, environment []string) {
	t.Helper()
	plan, err := NewPlan(arguments)
	if err != nil {
		t.Fatal(err)
	}
	if err := plan.Close(); err != nil {
		t.Fatal(err)
	}
	return plan.Command().Args, plan.Command().Env
}

func TestTheInterpreterIsFoundInOrder(t *testing.T) {
	dir := t.TempDir()
	arguments := Arguments{Program: write(t, filepath.Join(dir, "main.py"), "")}
	t.Setenv("PATH", filepath.Join(dir, "path"))
	t.Setenv("VIRTUAL_ENV", filepath.Join(dir, "virtual"))
	t.Setenv("CONDA_PREFIX", filepath.Join(dir, "conda"))
	for _, better := range []string{"path/python3", ".venv/bin/python", "conda/bin/python", "virtual/bin/python"} {
		python := write(t, filepath.Join(dir, better), "")
		if args, _ := command(t, arguments); !slices.Equal(args, []string{python, arguments.Program}) {
			t.Errorf("with %s, the command is %v", better, args)
		}
	}
}

func TestEnvOverridesEnvFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("REMOVED", "1")
	write(t, filepath.Join(dir, "é.env"), "\ufeffFIRST=from file\r\n# comment\r\nexport SECOND=\"b\"\r\n")
	_, environment := command(t, Arguments{
		Module: "m", Python: Words{"/bin/sh"}, Cwd: dir, EnvFile: "é.env", Env: map[string]*string{"SECOND": new("given"), "REMOVED": nil},
	})
	if !slices.Contains(environment, "FIRST=from file") || !slices.Contains(environment, "SECOND=given") || slices.Contains(environment, "REMOVED=1") {
		t.Errorf("got %v", environment)
	}
}

func TestParallelAndDebugBuildDefaultToAuto(t *testing.T) {
	for request, want := range map[string][2]string{
		`{"program": "p"}`: {"auto", "auto"},
		`{"program": "p", "parallel": "serial", "debugBuild": "always"}`: {"serial", "always"},
		`{"program": "p", "parallel": "threads", "debugBuild": "auto"}`:  {"threads", "auto"},
	} {
		arguments, warnings, err := Parse([]byte(request), false)
		if got := [2]string{arguments.Parallel, arguments.DebugBuild}; got != want || err != nil || warnings != nil {
			t.Errorf("%s gave %q, %q, %v", request, got, warnings, err)
		}
	}
}

func TestOneKeyRefusesTheOthersValues(t *testing.T) {
	for key, value := range map[string]string{"parallel": Always, "debugBuild": Serial} {
		_, _, err := Parse([]byte(`{"program": "p", "`+key+`": "`+value+`"}`), false)
		if err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("%s = %s gave %v", key, value, err)
		}
	}
}

func TestARelayKeepsCharactersWhole(t *testing.T) {
	var pieces []string
	relay, err := NewRelay(func(text string) { pieces = append(pieces, text) })
	if err != nil {
		t.Fatal(err)
	}
	const text = "a€😀"
	for i := range len(text) {
		if _, err := relay.Input.WriteString(text[i : i+1]); err != nil {
			t.Fatal(err)
		}
		relay.Flush()
	}
	if err := relay.Close(); err != nil || !slices.Equal(pieces, strings.Split(text, "")) {
		t.Errorf("got %q, %v", pieces, err)
	}
}

func parse(t *testing.T, request string) (Arguments, []string) {
	t.Helper()
	arguments, warnings, err := Parse([]byte(request), false)
	if err != nil {
		t.Fatal(err)
	}
	return arguments, warnings
}

func TestDebugpysKeysMakeTheCommand(t *testing.T) {
	for request, want := range map[string][]string{
		`{"module": "m", "pythonPath": "/bin/sh", "pythonArgs": ["-X", "dev"]}`:                {"/bin/sh", "-X", "dev", "-m", "m"},
		`{"code": ["a", "b"], "python": ["/bin/sh", "-B"], "args": ["x y"]}`:                   {"/bin/sh", "-B", "-c", "a\nb", "x y"},
		`{"code": "a", "python": "/bin/sh", "env": [], "args": {}, "pathMappings": { }}`:       {"/bin/sh", "-c", "a"},
		`{"code": "a", "python": "/bin/sh", "django": false, "autoReload": {"enable": false}}`: {"/bin/sh", "-c", "a"},
		`{"code": "a", "python": "/bin/sh", "redirectOutput": true, "args": ""}`:               {"/bin/sh", "-c", "a"},
	} {
		arguments, warnings := parse(t, request)
		if got, _ := command(t, arguments); !slices.Equal(got, want) || warnings != nil {
			t.Errorf("%s gave %q, %q", request, got, warnings)
		}
	}
}

func TestAKeyThatCannotBeHonouredEarnsAWarning(t *testing.T) {
	for key, rest := range map[string]string{
		"sudo": `true`, "autoReload": `{"enable": true}`, "redirectOutput": `true, "console": "integratedTerminal"`,
		"pythonPath": `"one", "python": "other"`,
	} {
		_, warnings := parse(t, `{"program": "p", "`+key+`": `+rest+`}`)
		if len(warnings) != 1 || !strings.Contains(warnings[0], `"`+key+`" is ignored`) {
			t.Errorf("%s gave %q", key, warnings)
		}
	}
}

func TestAttachingToDebugpysSocketIsExplained(t *testing.T) {
	_, _, err := Parse([]byte(`{"connect": {"port": 5678}}`), true)
	if err == nil || !strings.Contains(err.Error(), `debugpy's "connect"`) {
		t.Errorf("got %v", err)
	}
}
