package launch

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEnvFileValues(t *testing.T) {
	for text, want := range map[string]string{
		`V=/src:${OUTER}`:             "/src:outer",
		`V="${OUTER}${UNSET}"`:        "outer",
		"OUTER=own\nV=${OUTER}":       "own",
		"lower=1\nV=${lower}":         "1",
		`V=pa$WORD$OUTER`:             "pa$WORD$OUTER",
		"WORD=ss\nV=pa$WORD":          "pass",
		`V=\${OUTER} ${A:-b} $(id) $`: "${OUTER} ${A:-b} $(id) $",
		`V='${OUTER} \n'`:             `${OUTER} \n`,
		`V=C:\new\table\\x`:           `C:\new\table\\x`,
		`V="C:\repo\table\\new"`:      `C:\repo\table\\new`,
		`V="C:\repo\"`:                `C:\repo\`,
		`V="a\nb \"c\""`:              "a\nb \"c\"",
		"V=\"two\nlines\" # why\nW=1": "two\nlines",
		"V=\"a\" # why\nW=\"b\"":      "a",
		"  export V = a b  # why":     "a b",
		"V=a#b=c":                     "a#b=c",
		"V=it's\nW=that's":            "it's",
		"V=\"open\nW=1":               `"open`,
		"V: é":                        "é",
		"V=first\nV=\nW=next":         "",
	} {
		file := envFile{outer: Environment{"OUTER": "outer"}, variables: Environment{}}
		skipped := file.parse(text)
		if got, isSet := file.variables["V"]; !isSet || got != want || skipped != nil {
			t.Errorf("%q gave %q, not %q, and skipped %v", text, got, want, skipped)
		}
	}
}

func TestAnOddLineIsSkippedWithAWarning(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), ".env"), "A=\"1\n2\"\nsecret words\n\nB=2\n=3")
	variables, warnings, err := readEnvFile(path, nil)
	if diff := cmp.Diff(Environment{"A": "1\n2", "B": "2"}, variables); diff != "" || err != nil {
		t.Error(diff, err)
	}
	if len(warnings) != 1 || !strings.HasSuffix(warnings[0], "on lines 3, 6, which are skipped.") {
		t.Errorf("got %q", warnings)
	}
}

func TestAMissingEnvFileIsNoError(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "project/.env/pyvenv.cfg"), "")
	for name, wanted := range map[string]int{".env": 0, "project/.env": 0, "misspelt.env": 1} {
		if _, warnings, err := readEnvFile(filepath.Join(dir, name), nil); err != nil || len(warnings) != wanted {
			t.Errorf("%s gave %q, %v", name, warnings, err)
		}
	}
}

func TestEnvFileSeesEnvAndTheOuterEnvironment(t *testing.T) {
	t.Setenv("PYTHONPATH", "/outer")
	path := write(t, filepath.Join(t.TempDir(), ".env"), "PYTHONPATH=${ROOT}/src:${PYTHONPATH}")
	_, environment := command(t, Arguments{Module: "m", Python: Words{"/bin/sh"}, EnvFile: path, Env: map[string]*string{"ROOT": new("/given")}})
	if !slices.Contains(environment, "PYTHONPATH=/given/src:/outer") {
		t.Errorf("got %v", environment)
	}
}
