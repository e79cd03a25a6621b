package panics_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dap-numba/dap-numba/internal/panics"
)

func TestAPanicBecomesAnError(t *testing.T) {
	err := func() (err error) {
		defer panics.AsError(&err)
		panic("on purpose")
	}()
	if err == nil || !strings.HasSuffix(err.Error(), "on purpose") {
		t.Errorf("the error is %v", err)
	}
}

func TestEveryGoroutineLogsItsPanic(t *testing.T) {
	goroutines := 0
	for _, root := range []string{"../../adapter", "../backend", "../debugger", "../debugpy", "../engine", "../jupyter", "../launch", "../runtime", "../session"} {
		eachNode(t, root, func(place token.Position, node ast.Node) {
			function := startedBy(node)
			if function == nil {
				return
			}
			goroutines++
			if !defersLog(function) {
				t.Errorf("%s: a goroutine must be a function literal that begins with `defer panics.Log()`", place)
			}
		})
	}
	if goroutines == 0 {
		t.Error("no goroutine was found")
	}
}

// eachNode visits the product's code under a folder.
func eachNode(t *testing.T, root string, visit func(token.Position, ast.Node)) {
	files := token.NewFileSet()
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		isTest := strings.HasSuffix(path, "_test.go") || strings.Contains(path, "/conformance/") || strings.Contains(path, "/fake/")
		if err != nil || isTest || filepath.Ext(path) != ".go" {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, 0)
		for node := range ast.Preorder(file) {
			visit(files.Position(node.Pos()), node)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// startedBy gives the function that a node runs on a new goroutine, or nil.
func startedBy(node ast.Node) ast.Expr {
	switch node := node.(type) {
	case *ast.GoStmt:
		return node.Call.Fun
	case *ast.CallExpr:
		name := types.ExprString(node.Fun)
		if strings.HasSuffix(name, ".Go") || strings.HasSuffix(name, ".AfterFunc") {
			return node.Args[len(node.Args)-1]
		}
	}
	return nil
}

func defersLog(function ast.Expr) bool {
	literal, ok := function.(*ast.FuncLit)
	if !ok || len(literal.Body.List) == 0 {
		return false
	}
	first, ok := literal.Body.List[0].(*ast.DeferStmt)
	return ok && types.ExprString(first.Call) == "panics.Log()"
}
