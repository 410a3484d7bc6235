package input_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/files/input"
)

const (
	sheetPart   = "xl/worksheets/sheet1.xml"
	stringsPart = "xl/sharedStrings.xml"
	headerRow   = `<row><c t="str"><v>a</v></c><c t="str"><v>b</v></c></row>`
)

func sheetWith(rows string) string {
	return `<worksheet><sheetData>` + headerRow + rows + `</sheetData></worksheet>`
}

// workbookOf zips a workbook of one sheet. A part of claimed says that it has that size, and has no content.
func workbookOf(t testing.TB, parts map[string]string, claimed map[string]uint64) string {
	t.Helper()
	all := map[string]string{
		"xl/workbook.xml": `<workbook><sheets><sheet name="S" r:id="one"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships>` +
			`<Relationship Id="one" Target="/xl/worksheets/Sheet1.xml"/></Relationships>`,
		sheetPart: sheetWith(`<row><c><v>1</v></c></row>`),
	}
	maps.Copy(all, parts)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, size := range claimed {
		delete(all, name)
		_, err := archive.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: size})
		require.NoError(t, err)
	}
	for name, content := range all {
		part, err := archive.Create(name)
		require.NoError(t, err)
		_, err = part.Write([]byte(content))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return packed.String()
}

var variedParts = map[string]string{
	stringsPart: `<sst>` + strings.Repeat(`<si><t>other</t></si>`, 64) + `<si/>
		<si><r><rPr><b/></rPr><t>R&amp;</t></r> <r><t>D</t></r><rPh><t>sound</t></rPh></si>
		<si><t>x_x000A_y_x005F_x0041_</t></si></sst>`,
	sheetPart: sheetWith(`
		<row r="3"><c r="A3" t="s"><v>65</v></c><c r="B3" t="s"><v>66</v></c><c r="XFD3" s="1"/></row>
		<row r="4" s="1"><c r="A4" t="s"><v>64</v></c></row>
		<x:row r="9"><x:c r="B9"><x:f>1+1</x:f><x:v>2</x:v></x:c></x:row>
		<row><c t="inlineStr"><is><t>007</t></is></c><c t="b"><v>1</v></c></row>
		<row r="1048576"><c><v>4006381333931</v></c></row>`),
}

func TestWorkbookCells(t *testing.T) {
	book := workbookOf(t, variedParts, nil)
	var gzipped bytes.Buffer
	packer := gzip.NewWriter(&gzipped)
	_, _ = packer.Write([]byte(book))
	require.NoError(t, packer.Close())
	for _, text := range []string{book, gzipped.String()} {
		got, err := rows(text)
		require.NoError(t, err)
		assert.Equal(t, []string{"3:R&D|x\ny_x0041_", "9:|2", "10:007|1", "1048576:4006381333931|"}, got)
	}
}

func TestPartsWithoutValuesAreNotRead(t *testing.T) {
	got, err := rows(workbookOf(t, nil, map[string]uint64{"xl/styles.xml": 1 << 30, "xl/media/a.png": 1 << 40}))
	require.NoError(t, err)
	assert.Equal(t, []string{"2:1|"}, got)
}

func TestWorkbookLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("takes seconds")
	}
	const longRow = "longer than the limit of 1 MiB for a row"
	const unpacks = "unpacks to more than the limit of 256 MiB"
	cell := func(bytes int) string { return `<c t="str"><v>` + strings.Repeat("x", bytes) + `</v></c>` }
	const sharedCell = `<c t="s"><v>0</v></c>`
	longString := `<si><t>` + strings.Repeat("x", 900_000) + `</t></si>`
	for name, c := range map[string]struct {
		rows, strings string
		claimed       map[string]uint64
		want          string
	}{
		"cell":              {rows: `<row>` + cell(5<<20) + `</row>`, want: "row 2: it is " + longRow},
		"cells":             {rows: `<row>` + cell(600_000) + cell(600_000) + `</row>`, want: longRow},
		"empty cells":       {rows: `<row>` + strings.Repeat(`<c/>`, 1<<21) + `</row>`, want: longRow},
		"tag":               {rows: `<row ` + strings.Repeat(`a="" `, 1<<20) + `/>`, want: longRow},
		"cell to the right": {rows: `<row><c r="XFD2"><v>1</v></c></row>`, want: "limit of 2000 columns"},
		"empty rows":        {rows: strings.Repeat(`<row/>`, 1<<20), want: "limit of 1048576 rows"},
		"row far down":      {rows: `<row r="2000000000"/>`, want: "limit of 1048576 rows"},
		"shared string":     {strings: `<si><t>` + overLimit + `x</t></si>`, want: longRow},
		"runs of a string":  {strings: `<si>` + strings.Repeat(`<r/>`, 1<<21) + `</si>`, want: longRow},
		"string along a row": {
			rows: `<row>` + sharedCell + sharedCell + `</row>`, strings: longString, want: longRow,
		},
		"string down a sheet": {
			rows: strings.Repeat(`<row>`+sharedCell+`</row>`, 400), strings: longString, want: unpacks,
		},
		"sheet":          {claimed: map[string]uint64{sheetPart: 300 << 20}, want: unpacks},
		"shared strings": {claimed: map[string]uint64{stringsPart: 1 << 63}, want: unpacks},
		"list of sheets": {claimed: map[string]uint64{"xl/workbook.xml": 17 << 20}, want: "limit of 16 MiB"},
		"missing string": {rows: `<row>` + sharedCell + `</row>`, want: "no shared string"},
		"broken markup":  {rows: `<row><c><v>1 < 2</v></c></row>`, want: "damaged"},
		"unclosed row":   {rows: `<row><c><v>1</v></c>`, want: "cut off"},
	} {
		t.Run(name, func(t *testing.T) {
			parts := map[string]string{sheetPart: sheetWith(c.rows), stringsPart: `<sst>` + c.strings + `</sst>`}
			_, err := rows(workbookOf(t, parts, c.claimed))
			assert.ErrorContains(t, err, c.want)
		})
	}
}

func TestASheetThatEndsBetweenRowsIsCutOff(t *testing.T) {
	_, err := rows(workbookOf(t, map[string]string{sheetPart: `<worksheet><sheetData>` + headerRow}, nil))
	assert.ErrorContains(t, err, "cut off")
}

func TestAWorkbookOfAMillionRowsIsRead(t *testing.T) {
	if testing.Short() {
		t.Skip("takes seconds")
	}
	const million = 1_000_000
	var sheet, shared strings.Builder
	for i := range million {
		fmt.Fprintf(&sheet, `<row r="%d"><c t="s"><v>%d</v></c></row>`, i+2, i)
		fmt.Fprintf(&shared, `<si><t>SKU-%d</t></si>`, i)
	}
	parts := map[string]string{sheetPart: sheetWith(sheet.String()), stringsPart: `<sst>` + shared.String() + `</sst>`}
	got, err := rows(workbookOf(t, parts, nil))
	require.NoError(t, err)
	require.Len(t, got, million)
	assert.Equal(t, "1000001:SKU-999999|", got[million-1])
}

func TestASampleOfLongRowsIsShort(t *testing.T) {
	long := strings.Repeat("x", 500_000)
	table := tableOf(t, "a,b\n"+strings.Repeat(","+long+"\n", 60)+"1,2\n", input.Options{})
	assert.Less(t, len(table.Sample), 40)
	// The column is empty in all the sample.
	required := input.Role{Name: "a", Required: true, Ranks: input.Ranked("a")}
	_, err := table.Resolve(input.Vocabulary{Roles: []input.Role{required}})
	assert.NoError(t, err)
}

func FuzzWorkbook(f *testing.F) {
	f.Add(variedParts[sheetPart], variedParts[stringsPart])
	f.Fuzz(func(t *testing.T, sheet, shared string) {
		got, err := rows(workbookOf(t, map[string]string{sheetPart: sheet, stringsPart: shared}, nil))
		if err == nil {
			require.LessOrEqual(t, len(got), strings.Count(sheet, "row"))
		}
	})
}
