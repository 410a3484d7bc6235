package cli

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"recs/internal/files/input"
)

// progress draws how much of the files has been read, on a terminal only.
type progress struct {
	env     *Env
	total   int64
	done    atomic.Int64
	current atomic.Pointer[input.File]
	stop    chan struct{}
	drawing sync.WaitGroup
}

func (e *Env) newProgress(files input.Files) *progress {
	p := &progress{env: e, stop: make(chan struct{})}
	for _, file := range files {
		p.total += file.Size
	}
	return p
}

func (p *progress) begin(file *input.File) {
	file.Position.Store(0)
	if previous := p.current.Swap(file); previous != nil {
		p.done.Add(previous.Size)
	} else if isTerminal(p.env.Stderr) {
		p.drawing.Go(p.draw)
	}
}

func (p *progress) draw() {
	screen := mpb.New(mpb.WithOutput(p.env.Stderr), mpb.WithWidth(50))
	// One more than there is, since work remains after the last byte is read.
	bar := screen.AddBar(p.total+1, mpb.PrependDecorators(decor.Name("Importing")), mpb.AppendDecorators(decor.Percentage(), decor.Name(" "), decor.Elapsed(decor.ET_STYLE_GO)))
	for ticks := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ticks:
			bar.SetCurrent(min(p.done.Load()+p.current.Load().Position.Load(), p.total))
		case <-p.stop:
			bar.Abort(true)
			screen.Wait()
			return
		}
	}
}

func (p *progress) end() {
	close(p.stop)
	p.drawing.Wait()
}
