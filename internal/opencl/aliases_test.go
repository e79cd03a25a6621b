package opencl

import (
	"strings"
	"testing"
)

func TestOnlyAnUnchangedVariableStandsForAnID(t *testing.T) {
	const plain = "int i = get_global_id(0);\n"
	for source, want := range map[string]bool{
		plain + "if (i <= n && i != 3 && i == 2) a[i] = i; // i = 0":    true,
		"const uint j = get_global_id(1), i = get_global_id(0);":        true,
		plain + "}\n__kernel void b() { for (int i = 0; i < 4; i++); }": true,
		plain + "#define N 4\nx = N;":                                   true,
		plain + "i += 64;":                                              false,
		plain + "i >>= 1;":                                              false,
		plain + "(i)--;":                                                false,
		plain + "++i;":                                                  false,
		plain + "advance(&i);":                                          false,
		plain + "#define NEXT(n) \\\n n = n + 1\nNEXT(i);":              false,
		plain + "#include \"body.cl\"":                                  false,
		"int i = get_global_id(0) * 2;":                                 false,
		"uchar i = get_global_id(0);":                                   false,
		"for (int i = get_global_id(0); i < n; step(&i))":               false,
	} {
		if found, ok := aliasIn(strings.Split(source, "\n"), 1, "i"); ok != want || ok && found.id != "get_global_id ( 0 )" {
			t.Errorf("%q gives %v, %v", source, found, ok)
		}
	}
}
