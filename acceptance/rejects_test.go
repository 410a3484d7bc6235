package acceptance_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// ordersWithThreeBadRows has a word for a quantity, a row with no order, and a cell too many.
const ordersWithThreeBadRows = `order;sku;qty;status
1;=A;1;odd
1;=A;two;
;B;1;
1;C;1;;stray
`

func TestRejectsCanBeMendedAndImported(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	result := s.run("import", "--json", s.file("o.csv", ordersWithThreeBadRows))
	require.Equal(t, exitRejected, result.code, result.stderr)
	assertFields(t, `{"read":4,"imported":1,"rejected":3}`, gjson.Parse(result.stdout))
	assert.Contains(t, result.stderr, `line 3: "two"`)
	assert.Contains(t, result.stderr, `"odd" is unknown`)

	path := gjson.Get(result.stdout, "files.0.rejects_file").Str
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode())
	rejects := contentOf(t, path)
	assert.Contains(t, rejects, ";'=A;")

	mended := strings.ReplaceAll(rejects, ";two;", ";2;")
	mended = strings.ReplaceAll(mended, ";;B;", ";1;B;")
	mended = strings.ReplaceAll(mended, ";stray", "")
	s.load(mended, "--sync")
	assert.Equal(t, 4, s.count(s.OrderItems()), "a mended row does not replace its twin")
	assert.Equal(t, "B:1 C:1", s.lists()["=A"])

	allBad := s.file("bad.csv", "order,sku,qty\n"+strings.Repeat("9,A,many\n", 50_000))
	assert.Contains(t, s.fails(exitFailed, "import", allBad), "of the first 1000 rows")
}

func TestARejectsFolderThatCannotBeWrittenLosesNoGoodRow(t *testing.T) {
	t.Parallel()
	const rowWithNoOrder = ",B\n"
	s := newShop(t)
	s.env["RECS_REJECTS_DIR"] = filepath.Join(s.file("a-file", ""), "below")
	s.env["TMPDIR"] = s.dir
	goodRows := baskets(1, slices.Repeat([]string{"A"}, 49)...)

	// Only a process of its own can be given another temporary folder.
	importing := s.start("import", s.file("orders.csv", goodRows+rowWithNoOrder))
	require.Equal(t, exitRejected, importing.awaitExit())
	assert.Contains(t, importing.stderr.String(), "rejected rows are in "+filepath.Join(s.dir, "recs-rejects-"))
	assert.Equal(t, 49, s.count(s.OrderItems()))
}
