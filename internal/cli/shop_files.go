package cli

import (
	"time"

	"recs/internal/files/input"
	"recs/internal/lists/basket"
	"recs/internal/lists/offline"
	"recs/internal/lists/recommend"
	"recs/internal/lists/settings"
)

// shownRejects is how many of the files' bad rows are named.
const shownRejects = 5

// fileShop is the shop that --file and --catalog hold. The caller closes it.
type fileShop struct {
	load     offline.Loader
	settings settings.Settings

	out      *printer
	files    input.Files
	rejected int
}

func openFileShop(env *Env, source *sourceFlags) (*fileShop, error) {
	options, err := source.input.options()
	if err != nil {
		return nil, err
	}
	change, err := source.settings.change(env.sections)
	if err != nil {
		return nil, err
	}
	chosen, err := settings.Defaults().With(change)
	if err != nil {
		return nil, err
	}
	paths := []string{source.file}
	if source.catalog != "" {
		paths = append(paths, source.catalog)
	}
	files, _, err := input.Find(paths, env.Stdin)
	if err != nil {
		return nil, err
	}

	shop := &fileShop{settings: chosen, out: env.out, files: files}
	if len(files) != len(paths) {
		shop.close()
		return nil, usagef("--file and --catalog each take one file; import a folder, or join its files")
	}
	exports := offline.Files{Orders: files[0], Options: options, Rejected: shop.noteRejected}
	if source.catalog != "" {
		exports.Catalog = files[1]
	}
	shop.load, err = offline.FromFiles(exports)
	if err != nil {
		shop.close()
		return nil, err
	}
	return shop, nil
}

func (s *fileShop) noteRejected(file string, line int, reason error) {
	s.rejected++
	if s.rejected <= shownRejects {
		s.out.notef("%s line %d: %v", file, line, reason)
	}
}

// recommender reads every order, and notes what is left out of the lists.
func (s *fileShop) recommender(need offline.Need) (*recommend.Recommender, error) {
	shop, err := s.load(offline.EveryOrder)
	if err != nil {
		return nil, err
	}
	if oversize := shop.Set.Oversize(); oversize > 0 {
		s.out.notef("%d baskets of more than %d products are left out", oversize, basket.MaxProducts)
	}
	recommender := shop.Recommender(s.settings, time.Now(), need)
	for _, line := range describeFindings(recommender.Offer().Findings()) {
		s.out.notef("%s", line)
	}
	return recommender, nil
}

// outcome ends a command that has printed its result: with exit code 3, if rows were passed over.
func (s *fileShop) outcome() error {
	if s.rejected == 0 {
		return nil
	}
	s.out.notef("bad rows left out: %d; `recs import --dry-run` checks a file", s.rejected)
	return exitError(exitRejected)
}

func (s *fileShop) close() {
	s.files.Close()
}
