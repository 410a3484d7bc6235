package advice_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/advice"
)

func asParameter(option advice.Option) string {
	return option.Name + "=" + option.Value
}

func TestEachFrontDoorSpellsOptionsItsOwnWay(t *testing.T) {
	err := advice.Errorf("%d is too many; use %s", 7, advice.Set("limit", "5"))

	assert.Equal(t, "7 is too many; use `limit: 5`", err.Error())
	assert.Equal(t, "7 is too many; use --limit 5", advice.Word(err, advice.AsFlag))
	assert.Equal(t, "7 is too many; use limit=5", advice.Word(err, asParameter))
}

func TestOptionsAreFoundWithinWrappedAndJoinedErrors(t *testing.T) {
	inner := advice.Errorf("%w; give %s", io.EOF, advice.Named("sheet"))
	outer := advice.Errorf("read it: %w, or %s", fmt.Errorf("a.xlsx: %w", inner), advice.Named("encoding"))
	err := errors.Join(errors.New("first"), outer)

	assert.Equal(t, "first\nread it: a.xlsx: EOF; give --sheet, or --encoding", advice.Word(err, advice.AsFlag))
	require.ErrorIs(t, err, io.EOF)
	advised, ok := errors.AsType[*advice.Error](err)
	require.True(t, ok)
	assert.Equal(t, []advice.Option{{Name: "encoding"}}, advised.Options())
}

func TestUsersTextIsNeverTakenForAnOption(t *testing.T) {
	err := advice.Errorf("%s is no value of %s", "`engine` %s", advice.Named("engine"))

	assert.Equal(t, "`engine` %s is no value of --engine", advice.Word(err, advice.AsFlag))
}

func TestACommandIsTypedTheSameEverywhere(t *testing.T) {
	err := fmt.Errorf("run %s", advice.Run("sync", advice.Named("full"), advice.Set("window", "0")))

	assert.Equal(t, "run `recs sync --full --window 0`", advice.Word(err, asParameter))
}
