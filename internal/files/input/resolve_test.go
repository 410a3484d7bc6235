package input_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/files/input"
)

var tickets = input.Vocabulary{
	Roles: []input.Role{
		{Name: "ticket", Required: true, Ranks: input.IDs("ticket", "pass")},
		{Name: "seat", Required: true, Ranks: input.Ranked("seat place")},
		{Name: "note", Ranks: input.Ranked("note place"), LastResorts: []func(string) bool{
			func(name string) bool { return strings.HasSuffix(name, "text") },
		}},
	},
	Exports: func() []input.Export {
		return []input.Export{{
			Signature: []string{"Booking", "Chair"},
			Roles: map[string]input.Recipe{
				"ticket": {Columns: []string{"Booking"}},
				"seat":   {Columns: []string{"Chair"}},
				"note":   {},
			},
		}}
	},
}

// resolve spells the headers of the ticket, the seat and the note.
func resolve(t *testing.T, text string, named map[string]string) (string, error) {
	t.Helper()
	table, err := input.OpenTable(fileOf(t, text), input.Options{Columns: named}, tickets)
	require.NoError(t, err)
	columns, err := table.Resolve(tickets)
	headers := columns.Named(table)
	return headers["ticket"] + "|" + headers["seat"] + "|" + headers["note"], err
}

func TestResolve(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		named map[string]string
		want  string
	}{
		"any spelling":             {text: "TICKET #,Seat (row)\n1,2", want: "TICKET #|Seat (row)|"},
		"the better name":          {text: "ticket,ticket_id,seat\n1,2,3", want: "ticket_id|seat|"},
		"a whole name":             {text: "ticket,seat [old],seat\n1,2,3", want: "ticket|seat|"},
		"no database's key":        {text: "_ticket,ticket,seat\n1,2,3", want: "ticket|seat|"},
		"no empty column":          {text: "ticket_id,ticket,seat\nNULL,2,3", want: "ticket|seat|"},
		"equals that agree":        {text: "ticket_id,pass_id,seat\n1,1,3", want: "ticket_id|seat|"},
		"a column serves one role": {text: "ticket,place\n1,2", want: "ticket|place|"},
		"a last resort":            {text: "ticket,seat,free text\n1,2,", want: "ticket|seat|free text"},
		"a known export":           {text: "booking,chair,ticket,note\n1,2,3,4", want: "booking|chair|"},
		"an export's empty column": {text: "booking,chair,ticket\n,2,3", want: "ticket|chair|"},
		"the operator's choice": {
			text:  "booking,chair,Other\n1,2,3",
			named: map[string]string{"seat": "other"},
			want:  "booking|Other|",
		},
		"a role that is turned off": {
			text:  "ticket,seat,note\n1,2,3",
			named: map[string]string{"note": ""},
			want:  "ticket|seat|",
		},
	} {
		got, err := resolve(t, c.text, c.named)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, got, name)
	}
}

func TestResolveSaysHowToNameAColumn(t *testing.T) {
	for _, c := range []struct {
		text    string
		named   map[string]string
		want    string
		missing bool
	}{
		{
			text: "x,y\n1,2",
			want: `found no ticket column and no seat column among ["x" "y"]; ` +
				"name it with --column ticket=NAME --column seat=NAME",
			missing: true,
		},
		{
			text: "ticket_id,pass_id,seat\n1,2,3",
			want: `"ticket_id" and "pass_id" are equally good as the ticket column; choose with --column ticket=NAME`,
		},
		{
			text:  "ticket,seat\n1,2",
			named: map[string]string{"row": "seat"},
			want:  "--column row is not one of ticket, seat, note",
		},
		{
			text:  "ticket,100%s\n1,2",
			named: map[string]string{"seat": "z"},
			want:  `--column seat names "z", but the columns are ["ticket" "100%s"]`,
		},
	} {
		_, err := resolve(t, c.text, c.named)
		assert.Equal(t, c.want, inShell(err))
		_, missing := errors.AsType[input.MissingError](err)
		assert.Equal(t, c.missing, missing, c.want)
	}
}
