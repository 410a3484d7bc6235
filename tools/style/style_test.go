// Package style_test holds the source to the rules of docs/code.md that no linter has.
package style_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	root      = "../.."
	mostLines = 500
)

var notSource = []string{".git", "bin", "dist", "node_modules"}

type sourceFile struct {
	// path is relative to the checkout.
	path   string
	syntax *ast.File
	places *token.FileSet
}

func (f sourceFile) isTest() bool {
	return strings.HasSuffix(f.path, "_test.go") || strings.HasPrefix(f.path, "internal/testkit/")
}

func parse(t *testing.T, path, text string) sourceFile {
	t.Helper()
	places := token.NewFileSet()
	syntax, err := parser.ParseFile(places, path, text, parser.SkipObjectResolution)
	require.NoError(t, err)
	return sourceFile{path: path, syntax: syntax, places: places}
}

func sourceFiles(t *testing.T) []sourceFile {
	t.Helper()
	var files []sourceFile
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains(notSource, entry.Name()) {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		text, err := os.ReadFile(filepath.Join(root, path))
		files = append(files, parse(t, path, string(text)))
		return err
	})
	require.NoError(t, err)
	require.NotEmpty(t, files)
	return files
}

// rule finds one kind of fault. Its example has that fault.
type rule struct {
	name, example string
	breaks        func(sourceFile, ast.Node) bool
}

var rules = []rule{
	{name: "an if header does work beside declaring", example: `if x = 1; ok {}`, breaks: hidesWork},
	{name: "cmp.Or runs every step even after an error", example: `_ = cmp.Or(err, save())`, breaks: picksAmongErrors},
	{name: "only package cli spells flags", example: `_ = "give --force"`, breaks: namesFlag},
}

func hidesWork(_ sourceFile, node ast.Node) bool {
	statement, isIf := node.(*ast.IfStmt)
	if !isIf || statement.Init == nil {
		return false
	}
	assignment, isAssignment := statement.Init.(*ast.AssignStmt)
	return !isAssignment || assignment.Tok != token.DEFINE
}

var errorName = regexp.MustCompile(`^err$|Err$`)

func picksAmongErrors(_ sourceFile, node ast.Node) bool {
	call, isCall := node.(*ast.CallExpr)
	if !isCall || lastName(call.Fun) != "Or" {
		return false
	}
	return slices.ContainsFunc(call.Args, func(argument ast.Expr) bool {
		return errorName.MatchString(lastName(argument))
	})
}

func lastName(expression ast.Expr) string {
	switch typed := expression.(type) {
	case *ast.Ident:
		return typed.Name
	case *ast.SelectorExpr:
		return typed.Sel.Name
	}
	return ""
}

// A flag that stands alone is an argument for another program.
var flagInSentence = regexp.MustCompile(`[ (]--[a-z%]|--[a-z%-]+ `)

func namesFlag(file sourceFile, node ast.Node) bool {
	literal, isLiteral := node.(*ast.BasicLit)
	mayName := file.isTest() || strings.HasPrefix(file.path, "internal/cli/")
	return isLiteral && !mayName && flagInSentence.MatchString(literal.Value)
}

func (r rule) faultsIn(file sourceFile) []string {
	var places []string
	for node := range ast.Preorder(file.syntax) {
		if r.breaks(file, node) {
			places = append(places, file.places.Position(node.Pos()).String())
		}
	}
	return places
}

func TestStatementsArePlain(t *testing.T) {
	files := sourceFiles(t)
	for _, r := range rules {
		example := parse(t, "example.go", "package example\nfunc f() {"+r.example+"}")
		require.Len(t, r.faultsIn(example), 1, r.name)
		for _, file := range files {
			for _, place := range r.faultsIn(file) {
				t.Errorf("%s: %s", place, r.name)
			}
		}
	}
}

func TestFilesAreShort(t *testing.T) {
	for _, file := range sourceFiles(t) {
		assert.LessOrEqual(t, file.places.Position(file.syntax.End()).Line, mostLines, file.path)
	}
}

func TestEveryPackageWithLogicHasTests(t *testing.T) {
	hasLogic := make(map[string]bool)
	hasTests := make(map[string]bool)
	for _, file := range sourceFiles(t) {
		folder := filepath.Dir(file.path)
		hasTests[folder] = hasTests[folder] || file.isTest()
		for node := range ast.Preorder(file.syntax) {
			_, branches := node.(*ast.IfStmt)
			hasLogic[folder] = hasLogic[folder] || branches
		}
	}
	for folder, logic := range hasLogic {
		if logic && !hasTests[folder] {
			t.Errorf("%s has no tests", folder)
		}
	}
}
