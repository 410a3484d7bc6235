package words

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"recs/internal/testkit/seeded"
)

func TestSplitReadsAnyScript(t *testing.T) {
	for text, want := range map[string]string{
		"Crème BRÛLÉE, 2x250ml": "creme brulee 2 x 250 ml",
		"Baker’s Straße Łódź":   "bakers strasse lodz",
		"Ёлка ΚΑΦΈΣ":            "елка καφεσ",
		"緑茶カップ ＸＬ":              "緑茶 茶カ カッ ップ xl",
		"हिंदी किताब":           "हिंदी किताब",
		" -- ":                  "",
	} {
		assert.Equal(t, want, strings.Join(Split(text), " "))
	}
}

func TestKeyIgnoresOrderAndPlurals(t *testing.T) {
	assert.Equal(t, Key("glass box battery cookie mug"), Key("Mugs, cookies, batteries, boxes & glasses"))
	assert.NotEqual(t, Key("cap"), Key("capes"))
	assert.Equal(t, Joined("door mats"), Joined("Doormat"))
	assert.NotEqual(t, Joined("cable 1.5"), Joined("cable 15"))
}

func TestSlips(t *testing.T) {
	for _, pair := range []string{"ketle kettle", "kettel kettle", "lmp lamp", "umbrelal umbrella", "чайнек чайник"} {
		typed, meant, _ := strings.Cut(pair, " ")
		assert.True(t, isSlipFor(typed, meant), pair)
	}
	for _, pair := range []string{"cat car", "sock lock", "2011 2012", "xiii xii", "men women"} {
		typed, meant, _ := strings.Cut(pair, " ")
		assert.False(t, isSlipFor(typed, meant), pair)
	}
}

func TestAPhraseKeepsItsLabels(t *testing.T) {
	phrases := NewPhrases([]string{"cup of tea set", "vitamin c", "car food", "kettle mark 2"})
	_, found := phrases.Near("cup fo tea set")
	assert.True(t, found)
	for _, other := range []string{"vitamin d", "cat food", "kettle mark 3"} {
		_, found := phrases.Near(other)
		assert.False(t, found, other)
	}
}

func TestAnOutlineRulesOutNoSlip(t *testing.T) {
	word := rapid.StringOfN(rapid.RuneFrom([]rune("abcя")), 0, 6, -1)
	seeded.Check(t, func(t *rapid.T) {
		a, b := word.Draw(t, "a"), word.Draw(t, "b")
		within := isWithin([]rune(a), []rune(b), 2)
		assert.Equal(t, within, isWithin([]rune(b), []rune(a), 2))
		assert.True(t, !within || outlineOf(a).mayBeWithin(outlineOf(b), 2))
	})
}

func TestEveryTextWithAWordFindsItself(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.String(), 1, 8).Draw(t, "texts")
		matches := NewIndex(texts).Find(Question{Text: texts[0], Effort: 1000})
		if len(Split(texts[0])) == 0 {
			assert.Empty(t, matches)
			return
		}
		assert.Equal(t, Match{Text: 0, Asked: 1, Own: 1, HasAll: true, HasNoOther: true}, matches[0])
	})
}

func TestARareWordCountsForMore(t *testing.T) {
	index := NewIndex([]string{"red mug", "red pot", "red hat", "red cap", "tall mug", "red box"})
	matches := index.Find(Question{Text: "red mug", Effort: 100})
	assert.Greater(t, matches[4].Likeness(), 2*matches[1].Likeness())
	assert.Len(t, index.Find(Question{Text: "red", Effort: 2}), 2)
}
