package acceptance_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

// examplesIn is every line of a page's shell blocks that begins with "recs" and ends by itself.
func examplesIn(page string) []string {
	var examples []string
	inShell := false
	for line := range strings.Lines(page) {
		if strings.HasPrefix(line, "```") {
			inShell = line == "```sh\n"
		}
		if inShell && strings.HasPrefix(line, "recs ") && !strings.HasPrefix(line, "recs serve") {
			examples = append(examples, line)
		}
	}
	return examples
}

func TestReadmeExamplesRun(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.file("orders_export.csv", shopifyExport(t))
	s.file("clicks/2026-03-02.jsonl", `{"query":"air fryer","hits":0}`)
	index := s.ownIndex("", "")
	s.do("PUT", "/"+index+"/_doc/1", `{"sku":"POT"}`)
	s.do("PUT", "/"+index+"/_doc/2", `{"sku":"0042"}`)
	s.do("PUT", "/"+index+"/_doc/3", `{"sku":"CUP/2"}`)

	var printed strings.Builder
	for _, example := range examplesIn(contentOf(t, testkit.Root("README.md"))) {
		onOwnIndex := strings.Replace(example, "-index shop", "-index "+index, 1)
		output, err := s.command("sh", "-c", onOwnIndex).CombinedOutput()
		require.NoError(t, err, "%s%s", example, output)
		printed.Write(output)
	}
	assert.Contains(t, printed.String(), "Oolong")
	assert.Contains(t, printed.String(), "air fryer")
	assert.Equal(t, "0042:2 CUP/2:1", s.listsIn(index)["1"])
}
