package input_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/files/input"
)

const (
	rssStart = `<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>`
	rssEnd   = `</channel></rss>`
	atomFeed = `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="http://base.google.com/ns/1.0"><id>shop</id>
		<entry><id>tag:1</id><g:id>A</g:id><link href="/a"/><g:price>1 EUR</g:price></entry></feed>`
)

func TestAFeedsItemsAreRows(t *testing.T) {
	table := tableOf(t, rssStart+`
		<item><g:id>A</g:id><g:shipping><g:price>5</g:price></g:shipping><g:price>9</g:price></item>
		<item><g:id> B </g:id><g:type>x</g:type><g:type>y</g:type><title><![CDATA[<b>]]>&amp;&eacute;</title></item>
		`+rssEnd, input.Options{})

	assert.Equal(t, []string{"id", "shipping.price", "price", "type", "title"}, table.Header)
	require.Len(t, table.Sample, 2)
	assert.Equal(t, []string{"A", "5", "9", "", ""}, table.Sample[0].Cells)
	assert.Equal(t, []string{"B", "", "", "x", "<b>&é"}, table.Sample[1].Cells)
	assert.Equal(t, 3, table.Sample[1].Line)
}

func TestGooglesElementBeatsAtoms(t *testing.T) {
	assert.Equal(t, []string{"A", "/a", "1 EUR"}, tableOf(t, atomFeed, input.Options{}).Sample[0].Cells)
}

func TestAFeedIsReadInTheEncodingThatItDeclares(t *testing.T) {
	text := `<?xml version="1.0" encoding="ISO-8859-1"?>` + rssStart + "<item><g:price>\xa35</g:price></item>" + rssEnd
	assert.Equal(t, []string{"£5"}, tableOf(t, text, input.Options{}).Sample[0].Cells)
	assert.Equal(t, []string{"£5"}, tableOf(t, text, input.Options{Encoding: "latin1"}).Sample[0].Cells)
}

func TestAFaultyFeedIsRefusedWithItsCause(t *testing.T) {
	const item = "<item><g:price>1</g:price></item>"
	for text, want := range map[string]string{
		`<?xml version="1.0"?><orders>` + item + `</orders>`:   "only product feeds",
		rssStart + "<item><title>News</title></item>" + rssEnd: "only product feeds",
		rssStart + item: "cut off",
		rssStart + "<item><link>?a&b=1</link></item>" + rssEnd:         "line 1",
		rssStart + "<item><title>\xe9</title></item>" + rssEnd:         "--encoding",
		rssStart + "<item>" + strings.Repeat("<a>", input.MaxDepth):    "nested deeper",
		rssStart + "<item>" + strings.Repeat("a", 2*input.MaxRowBytes): "longer than the limit",
	} {
		_, err := input.OpenTable(fileOf(t, text), input.Options{}, vocabulary)
		require.Error(t, err, want)
		assert.Contains(t, inShell(err), want)
	}
}

func TestOfAFoldersXMLOnlyFeedsAreRead(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "feed.xml"), []byte(atomFeed), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "sitemap.xml"), []byte("<urlset/>"), 0o600))
	files, leftOut, err := input.Find([]string{folder}, nil)
	require.NoError(t, err)
	require.Len(t, files, 1)
	assert.Equal(t, "feed.xml", filepath.Base(files[0].Name))
	assert.Len(t, leftOut, 1)
}

func FuzzFeed(f *testing.F) {
	f.Add("<item><g:id>A</g:id><g:price>1</g:price><a><b href='c'/></a></item>")
	f.Add("<entry><price><![CDATA[1]]>&#233;</price></entry><item/>")
	f.Fuzz(func(t *testing.T, items string) {
		table, err := input.OpenTable(fileOf(t, rssStart+items+rssEnd), input.Options{}, vocabulary)
		if err != nil {
			return
		}
		require.NoError(t, table.Each(func(row *input.Row) error {
			require.Len(t, row.Cells, len(table.Header))
			require.True(t, utf8.ValidString(strings.Join(row.Cells, "")))
			return nil
		}))
	})
}
