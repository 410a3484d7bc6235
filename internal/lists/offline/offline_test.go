package offline_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/files/input"
	"recs/internal/lists/offline"
	"recs/internal/lists/recommend"
	"recs/internal/lists/settings"
)

func file(t *testing.T, content string) *input.File {
	path := filepath.Join(t.TempDir(), "file.csv")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return &input.File{Name: path}
}

const orders = `order_id,sku,product name,quantity,customer_id
1,LAMP,Lamp,1,ann
1,BULB,Bulb,1,ann
1,SHADE-RED,Shade,1,ann
1,P,Postage,1,ann
1,,,1,ann
C1,BULB,Bulb,-1,ann
`

func TestFilesGiveTheListsThatASyncWould(t *testing.T) {
	var rejected []int
	load, err := offline.FromFiles(offline.Files{
		Orders:   file(t, orders),
		Catalog:  file(t, "sku,name,parent_id\nSHADE-RED,Paper shade,SHADE\n"),
		Rejected: func(_ string, line int, _ error) { rejected = append(rejected, line) },
	})
	require.NoError(t, err)
	partners := func(keep func(order string) bool) (names []string) {
		shop, err := load(keep)
		require.NoError(t, err)
		request := recommend.Request{Products: []string{"LAMP"}, Limit: 10, NoFallback: true}
		response, err := shop.Recommender(settings.Defaults(), time.Now(), offline.AnyList).Recommend(t.Context(),
			request)
		require.NoError(t, err)
		for _, item := range response.Recommendations {
			names = append(names, item.Name)
		}
		return names
	}
	assert.Equal(t, []string{"Paper shade"}, partners(offline.EveryOrder))
	assert.Equal(t, []string{"Bulb", "Paper shade"}, partners(func(order string) bool { return order != "C1" }))
	assert.Equal(t, []int{6}, rejected, "a bad row is told of once")
}
