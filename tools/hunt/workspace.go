package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"sync/atomic"
	"syscall"

	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/toolchain"
)

// workspace is what a command that builds something works with: tools, a scratch folder, and the
// user's wish to stop.
type workspace struct {
	tools toolchain.Toolchain
	// ctx ends at the first Ctrl-C, which stops the search. The findings made so far are still
	// replayed, until a second Ctrl-C ends replayCtx.
	ctx, replayCtx context.Context

	scratch   string
	paths     atomic.Int64
	release   func()
	trimCache func()
}

var stopSignals = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

// openWorkspace finds the tools. Close the result.
func openWorkspace() (*workspace, error) {
	tools, err := toolchain.FromEnv()
	if err != nil {
		return nil, err
	}
	trimCache, err := pipeline.OpenCache(&tools)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "hunt-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a scratch folder; set TMPDIR to a folder with room: %w", err)
	}
	w := &workspace{tools: tools, scratch: scratch, trimCache: trimCache}
	w.watchSignals()
	if err := pipeline.EnsureRuntime(w.ctx, &w.tools); err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

func (w *workspace) watchSignals() {
	var stopSearch, stopReplay context.CancelFunc
	w.replayCtx, stopReplay = context.WithCancel(context.Background())
	w.ctx, stopSearch = context.WithCancel(w.replayCtx)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, stopSignals...)
	// With this, a closed pipe is an error to report, not a death that leaves the scratch folder.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-signals
		stopSearch()
		<-signals
		stopReplay()
	}()
	w.release = func() {
		signal.Stop(signals)
		close(signals)
	}
}

func (w *workspace) close() {
	w.release()
	w.trimCache()
	if err := os.RemoveAll(w.scratch); err != nil {
		warn(err)
	}
}

// newPath returns an unused path in the scratch folder that ends in name.
func (w *workspace) newPath(name string) string {
	return filepath.Join(w.scratch, fmt.Sprintf("%d-%s", w.paths.Add(1), name))
}
