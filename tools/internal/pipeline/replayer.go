package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/toolchain"
)

// hangTime is how long a native run must last to confirm a hang. In that time it does far more
// than an engine could have.
const hangTime = 3 * time.Second

// Replayer runs witnesses on native builds of one program, and makes each build when it is first
// needed. It may be used from several goroutines. Close it to remove the builds.
type Replayer struct {
	Tools toolchain.Toolchain
	// Native describes the program; its Build and Out are ignored.
	Native NativeOptions
	// Inputs, if set, makes the modules that stand in for Native.Inputs, once a build is needed.
	Inputs  func() ([]string, error)
	Args    []string      // the program's arguments
	Limits  replay.Limits // optional
	Setting replay.Setting
	Leaks   bool // look for leaks in every run, not only in that of a leak
	// Old replays the old version, in a comparison.
	Old *Replayer

	mu      sync.Mutex
	scratch string
	builds  map[Build]func() (string, error)
	stop    func() // ends what Prepare began
}

// Run runs opts.Witness on the build that can show a finding of the class. It fills in the
// options that concern the program. Its errors are those of replay.Run.
func (r *Replayer) Run(ctx context.Context, class report.Class, opts replay.Options) (*replay.Outcome, error) {
	kind := ForAddress
	if class == report.ClassUninit {
		kind = ForMemory
	}
	binary, err := r.Binary(ctx, kind)
	if ctx.Err() != nil {
		return nil, replay.ErrInterrupted
	} else if err != nil {
		return nil, &replay.CannotRunError{Cause: fmt.Errorf("the native build failed: %w", err)}
	}
	opts.Binary, opts.Args, opts.Limits = absolute(binary), r.Args, r.Limits
	opts.Symbolizer, opts.Leaks = symbolizer(r.Tools), r.Leaks || class == report.ClassLeak
	opts.Setting = r.Setting
	opts.Setting.Libraries = r.Native.Code.SharedLibraries()
	if class == report.ClassHang {
		opts.Limits.Time = cmp.Or(opts.Limits.Time, hangTime)
	}
	return replay.Run(ctx, opts)
}

// Prepare begins, in the background, the build that most runs need.
func (r *Replayer) Prepare(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		_, _ = r.Binary(ctx, ForAddress) // Run meets the same error
	}()
	r.stop = func() {
		cancel()
		<-done
	}
}

// Binary returns the path of the build, which is ForAddress or ForMemory.
func (r *Replayer) Binary(ctx context.Context, kind Build) (string, error) {
	build, err := r.builder(ctx, kind)
	if err != nil {
		return "", err
	}
	return build()
}

func (r *Replayer) builder(ctx context.Context, kind Build) (func() (string, error), error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.scratch == "" {
		scratch, err := os.MkdirTemp("", "hunt-build-")
		if err != nil {
			return nil, err
		}
		r.scratch, r.builds = scratch, map[Build]func() (string, error){}
	}
	if r.builds[kind] == nil {
		opts := r.Native
		opts.Build, opts.AllowUndefined = kind, true
		opts.Out = filepath.Join(r.scratch, "program-"+string(kind))
		r.builds[kind] = sync.OnceValues(func() (string, error) {
			if r.Inputs != nil {
				var err error
				if opts.Inputs, err = r.Inputs(); err != nil {
					return "", err
				}
			}
			return opts.Out, BuildNative(ctx, r.Tools, opts)
		})
	}
	return r.builds[kind], nil
}

// Close removes the builds. A nil Replayer has none.
func (r *Replayer) Close() error {
	if r != nil {
		defer r.Old.Close()
	}
	if r != nil && r.stop != nil {
		r.stop()
	}
	if r == nil || r.scratch == "" {
		return nil
	}
	return os.RemoveAll(r.scratch)
}
