package input_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/files/input"
)

func TestDatesAsShopsSpellThem(t *testing.T) {
	for want, spellings := range map[string][]string{
		"260314T0000": {"Mar-14-26", "Mar-14-2026", "14 mrt 2026", "14 mrt. 2026", "14/mar/2026", "14 marzo, 2026"},
		"260201T0000": {"1er février 2026", "1º de fevereiro de 2026", "Sunday, February 1, 2026"},
		"260214T1005": {"14 févr. 2026 à 10h05", "samedi 14 février 2026 a 10 h 05", "14 de fev. de 2026 às 10:05"},
		"260314T2205": {"14 mar 2026, 10:05 p. m.", "marzo 14, 2026 10:05 pm"},
		"260314T1005": {
			"Mar 14, 2026 @ 10:05:00.000",
			"14 de marzo de 2026 10:05 hs.",
			"14 de marzo de 2026 a las 10:05",
			"14 marzo 2026 alle ore 10:05",
			"14 maart 2026 om 10:05 uur",
			"1773482700000000",
			"1773482700000000000",
			"Mar-14-26 02:05:00 PST",
			"Mar-14-26 03:05:00 PDT",
			"3/14/2026 6:05 AM EDT",
			"2026-03-14 11:05:00 +0100 CET",
		},
		"bad": {"Mar-14-26 10:00:00 XYZ", "Mar-14-26 10:00 PT", "20260314100500", "20260314100500123", "14 jui 2026"},
	} {
		for _, spelling := range spellings {
			got, err := column(t, input.Options{}, dates, spelling, spelling+" ")
			require.NoError(t, err)
			assert.Equal(t, want, strings.Fields(got)[0], spelling)
		}
	}
}

func TestEveryMonthInEveryLanguage(t *testing.T) {
	reader := input.NewDates(input.Options{})
	for _, year := range []string{
		"enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
		"ene feb mar abr may jun jul ago sept oct nov dic",
		"janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
		"janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
		"janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
		"jan. fev. mar. abr. mai. jun. jul. ago. set. out. nov. dez.",
		"gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
		"gen feb mar apr mag giu lug ago set ott nov dic",
		"januari februari maart april mei juni juli augustus september oktober november december",
		"Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
	} {
		for before, month := range strings.Fields(year) {
			got, err := reader.Parse("14 "+month+" 2026", "")
			require.NoError(t, err)
			assert.Equal(t, fmt.Sprintf("26%02d14T0000", before+1), spellTime(got), month)
		}
	}
}

func TestAnAbbreviationOfSeveralZonesNeedsTheOperatorsOwn(t *testing.T) {
	const date = "Jan-14-26 10:00:00 CST"
	for _, format := range []string{"", "%b-%d-%y %H:%M:%S %Z"} {
		_, err := column(t, input.Options{DateFormat: format}, dates, date)
		assert.Contains(t, inShell(err), "--timezone")

		for name, want := range map[string]string{"America/Chicago": "260114T1600", "Asia/Shanghai": "260114T0200"} {
			zone, err := time.LoadLocation(name)
			require.NoError(t, err)
			options := input.Options{DateFormat: format, Timezone: zone}
			got, err := column(t, options, dates, date, "Jan-14-26 10:00:00 PST")
			require.NoError(t, err)
			assert.Equal(t, want+" 260114T1800", got)
		}
	}
}
