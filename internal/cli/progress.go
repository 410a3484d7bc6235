package cli

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"recs/internal/files/input"
)

const redrawEvery = 100 * time.Millisecond

// progressBar draws how much of an import's files has been read, on a terminal only.
type progressBar struct {
	out        *printer
	totalBytes int64
	// finishedBytes is the size of the files before the current one.
	finishedBytes atomic.Int64
	current       atomic.Pointer[input.File]
	stop          chan struct{}
	drawing       sync.WaitGroup
}

func newProgressBar(out *printer, files input.Files) *progressBar {
	p := &progressBar{out: out, stop: make(chan struct{})}
	for _, file := range files {
		p.totalBytes += file.Size
	}
	return p
}

// beginFile moves on to a file. The bar appears with the first.
func (p *progressBar) beginFile(file *input.File) {
	file.Position.Store(0)
	previous := p.current.Swap(file)
	if previous != nil {
		p.finishedBytes.Add(previous.Size)
		return
	}
	if p.out.stderrIsTerminal {
		p.drawing.Go(p.draw)
	}
}

func (p *progressBar) draw() {
	screen := mpb.New(mpb.WithOutput(p.out.stderr), mpb.WithWidth(50))
	// The bar is a byte longer than the files, since work remains after the last byte is read.
	bar := screen.AddBar(p.totalBytes+1,
		mpb.PrependDecorators(decor.Name("Importing")),
		mpb.AppendDecorators(decor.Percentage(), decor.Name(" "), decor.Elapsed(decor.ET_STYLE_GO)),
	)
	ticks := time.Tick(redrawEvery)
	for {
		select {
		case <-ticks:
			read := p.finishedBytes.Load() + p.current.Load().Position.Load()
			bar.SetCurrent(min(read, p.totalBytes))
		case <-p.stop:
			bar.Abort(true)
			screen.Wait()
			return
		}
	}
}

// end returns once the bar is off the screen.
func (p *progressBar) end() {
	close(p.stop)
	p.drawing.Wait()
}
