package fuzz

import (
	"context"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"rules_hunt/tools/internal/proc"
	"rules_hunt/tools/internal/replay"
)

// fuzzer runs a binary from BuildFuzzer. That goes on after most failures, and saves an input for each
// place that fails: see runtime/fuzzer.
type fuzzer struct {
	binary         string // an absolute path
	maxLength      int    // of the inputs that it makes and takes in the current turn
	dictionary     []byte
	moduleWords    int // how many of its words came from the module
	setting        replay.Setting
	leaks          bool
	stopsAtFailure bool
	profilesValues bool // an input that comes closer to passing a comparison counts as new
	scratch        string
	pooled         corpus // the inputs that have files

	starts int             // each start has the next seed
	stalls int             // how many processes in a row have soon hung or filled their memory
	saved  map[string]bool // the names under which it has saved failing inputs
}

// yield is what libFuzzer did in one turn.
type yield struct {
	found, crashes corpus
	runs           uint64 // beside those of the seeds
	ended          bool   // the process made all its runs
	failure        *fuzzerError
}

// mostStarts ends a turn early: what has ended that many processes would end the next too.
const mostStarts = 8

// isStuck says that more processes would only cost more time, as each stall takes seconds.
func (f *fuzzer) isStuck() bool { return f.stalls >= 2 }

// snapshot is a copy to go back to.
func (f *fuzzer) snapshot() fuzzer {
	before := *f
	before.saved = maps.Clone(f.saved)
	return before
}

// runFor is run within a stint.
func (f *fuzzer) runFor(ctx context.Context, allowed stint, seeds corpus) (yield, error) {
	if allowed.time > 0 {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, allowed.time)
		defer stop()
	}
	return f.run(ctx, seeds, allowed.work)
}

// run tries the seeds, and then makes that many runs. If the process dies, it is started again.
func (f *fuzzer) run(ctx context.Context, seeds corpus, runs uint64) (yield, error) {
	total := yield{found: corpus{}, crashes: corpus{}}
	seeds = maps.Clone(seeds)
	for start := 0; start < mostStarts && !f.isStuck(); start++ {
		one, err := f.start(ctx, seeds.without(total.crashes), runs-total.runs)
		if err != nil {
			return total, err
		}
		maps.Copy(seeds, one.found)
		maps.Copy(total.found, one.found)
		maps.Copy(total.crashes, one.crashes)
		if total.runs += one.runs; total.runs >= runs || one.ended || f.stopsAtFailure && len(one.crashes) > 0 || ctx.Err() != nil {
			break
		}
	}
	return total, nil
}

// steadyFlags keep the clock and the machine from steering libFuzzer.
var steadyFlags = []string{
	"-reload=0", "-purge_allocator_interval=-1", "-report_slow_units=1000000",
	"-timeout=10", "-rss_limit_mb=2560", "-close_fd_mask=3", "-verbosity=0", "-print_funcs=0",
	// The turns set the length, and growing it slowly as well would only delay the long inputs.
	"-len_control=0",
}

func (f *fuzzer) environment() []string {
	leaks := "detect_leaks=0:malloc_context_size=0"
	if f.leaks { // LeakSanitizer passes over a block whose stack it did not keep
		leaks = "detect_leaks=1:leak_check_at_exit=0:malloc_context_size=2"
	}
	recovery := "halt_on_error=0:suppress_equal_pcs=0:print_legend=0"
	var variables []string
	if f.stopsAtFailure {
		recovery, variables = "halt_on_error=1", []string{"HUNT_STOP_AT_FAILURE=1"}
	}
	return append(variables,
		"ASAN_OPTIONS=symbolize=0:allocator_may_return_null=1:quarantine_size_mb=10:"+leaks+":"+recovery,
		"UBSAN_OPTIONS=symbolize=0:"+recovery)
}

func (f *fuzzer) start(ctx context.Context, seeds corpus, runs uint64) (yield, error) {
	f.starts++
	dir := filepath.Join(f.scratch, fmt.Sprintf("fuzzer%d", f.starts))
	defer os.RemoveAll(dir)
	args, err := f.stage(dir, seeds)
	if err != nil {
		return yield{}, err
	}
	// libFuzzer counts the seeds among its runs.
	args = append(args, fmt.Sprintf("-seed=%d", f.starts), fmt.Sprintf("-runs=%d", min(runs+uint64(len(seeds)), math.MaxInt32)))
	if f.profilesValues {
		args = append(args, "-use_value_profile=1")
	}
	log := &proc.Tail{Size: 4 << 10}
	cmd := f.command(ctx, dir, args...)
	cmd.Stderr = log
	runErr := f.setting.Run(cmd)

	counter, err := os.ReadFile(filepath.Join(dir, runsFile))
	if err != nil {
		return yield{}, err
	}
	made := binary.LittleEndian.Uint64(counter)
	if made == 0 && runErr != nil && ctx.Err() == nil {
		return yield{}, &fuzzerError{strings.TrimSpace(fmt.Sprintf("%s\n(%v)", strings.TrimSpace(log.String()), runErr))}
	}
	result := yield{found: corpus{}, runs: min(runs, made-min(made, uint64(len(seeds)))), ended: runErr == nil}
	const timedOut, outOfMemory, fewRuns = 70, 71, 1000
	if status := cmd.ProcessState.ExitCode(); result.runs < fewRuns && (status == timedOut || status == outOfMemory) {
		f.stalls++
	} else {
		f.stalls = 0
	}
	if result.crashes, err = f.newCrashes(dir); err != nil {
		return result, err
	}
	return result, result.found.addFiles(filepath.Join(dir, "found"))
}

// newCrashes reads the failing inputs of a process, but for those of places that had failed before.
func (f *fuzzer) newCrashes(dir string) (corpus, error) {
	inputs, err := ReadInputs([]string{filepath.Join(dir, "crashes")})
	crashes := corpus{}
	for _, input := range inputs {
		name := filepath.Base(input.Path)
		if !f.saved[name] {
			crashes.add(input.Bytes)
		}
		f.saved[name] = true
		// A leak ends the process, and would end the next. The engine still looks for leaks in all that is found.
		f.leaks = f.leaks && !strings.HasPrefix(name, "leak-")
	}
	return crashes, err
}

// runsFile holds the count of runs, which the binary keeps.
const runsFile = "runs"

// command runs the binary in a folder that stage has filled.
func (f *fuzzer) command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	args = append(args, fmt.Sprintf("-max_len=%d", f.maxLength), "-detect_leaks="+map[bool]string{true: "1", false: "0"}[f.leaks])
	cmd := proc.Command(ctx, time.Second, f.binary, append(args, steadyFlags...)...)
	cmd.Args[0] = "fuzzer" // the arguments' length moves the stack
	cmd.Dir, cmd.Env = filepath.Join(dir, "work"), f.environment()
	return cmd
}

// fuzzerError says that libFuzzer cannot run the target at all.
type fuzzerError struct{ detail string }

func (e *fuzzerError) Error() string { return "libFuzzer cannot run this target: " + e.detail }

// pool is where a process finds its seeds. All share it, as writing thousands of files again would take much of a turn.
const pool = "../../seeds/"

// stage fills the fuzzer's folder, and returns the arguments that name its files.
func (f *fuzzer) stage(dir string, seeds corpus) ([]string, error) {
	for _, name := range []string{"work", "found", "crashes"} {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o755); err != nil {
			return nil, err
		}
	}
	if err := os.WriteFile(filepath.Join(dir, runsFile), make([]byte, 8), 0o644); err != nil {
		return nil, err
	}
	args := []string{"../found", "-artifact_prefix=../crashes/"}
	if len(f.dictionary) > 0 {
		args = append(args, "-dict=../dictionary")
		if err := os.WriteFile(filepath.Join(dir, "dictionary"), f.dictionary, 0o644); err != nil {
			return nil, err
		}
	}
	if len(seeds) == 0 {
		return args, nil
	}
	if f.pooled == nil {
		f.pooled = corpus{}
	}
	unwritten := seeds.without(f.pooled)
	if err := unwritten.write(filepath.Join(dir, "work", pool)); err != nil {
		return nil, err
	}
	maps.Copy(f.pooled, unwritten)
	// Given a folder, libFuzzer would take the seeds in the file system's order.
	list := pool + strings.Join(seeds.names(), ","+pool)
	return append(args, "-seed_inputs=@../seed-list"), os.WriteFile(filepath.Join(dir, "seed-list"), []byte(list), 0o644)
}
