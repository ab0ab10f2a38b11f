package fuzz

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"rules_hunt/tools/internal/proc"
	"rules_hunt/tools/internal/replay"
)

// fuzzer runs a binary from BuildFuzzer: see runtime/fuzzer. That goes on after most failures, saves an input
// for each place that fails, and keeps what it has learnt in files, from which its next process goes on.
type fuzzer struct {
	binary         string // an absolute path
	folder         string // the only one to which it may write
	longest        int    // of the inputs that it makes
	words          dictionary
	setting        replay.Setting
	leaks          bool
	stopsAtFailure bool

	starts int             // each start has the next random seed
	stalls int             // how many processes in a row have soon hung or filled their memory
	saved  map[string]bool // the names under which it has saved failing inputs
	queue  map[int][]byte  // the entries that are mutants, by their number
}

func newFuzzer(setting replay.Setting, scratch string) *fuzzer {
	return &fuzzer{setting: setting, folder: filepath.Join(scratch, "fuzzer"), saved: map[string]bool{}, queue: map[int][]byte{}}
}

// yield is what the fuzzer did in one turn.
type yield struct {
	// worth has each seed that did something new, with its count of new edges.
	worth map[string]int
	// unjudged seeds came after too many that ended the process.
	unjudged corpus
	guides   corpus // the mutants that reached a new edge
	edges    int    // how many they reached
	crashes  corpus
	runs     uint64 // beside those of the seeds
	failure  *fuzzerError
}

func (y yield) mayBeUseful(seed string) bool {
	_, isUseful := y.worth[seed]
	_, isUnjudged := y.unjudged[seed]
	return isUseful || isUnjudged
}

func (y yield) mayGuide(seed string) bool {
	_, isUnjudged := y.unjudged[seed]
	return y.worth[seed] > 0 || isUnjudged
}

// mostStarts ends a turn early: what has ended that many processes would end the next too.
const mostStarts = 8

// isStuck says that more processes would only cost more time, as each stall takes seconds.
func (f *fuzzer) isStuck() bool { return f.stalls >= 2 }

// snapshot is a copy to go back to.
func (f *fuzzer) snapshot() fuzzer {
	before := *f
	before.saved, before.queue = maps.Clone(f.saved), maps.Clone(f.queue)
	return before
}

// forget has the next process start from its seeds alone.
func (f *fuzzer) forget() error {
	clear(f.queue)
	return os.RemoveAll(f.folder)
}

// mutants are those that it has kept.
func (f *fuzzer) mutants() corpus {
	kept := corpus{}
	for _, input := range f.queue {
		kept.add(input)
	}
	return kept
}

// judge runs each input once, the shortest first.
func (f *fuzzer) judge(ctx context.Context, inputs corpus) (yield, error) {
	return f.run(ctx, inputs, inputs.names(), 0)
}

// run tries the named seeds in order, and then that many mutants. If the process dies, it is started again.
func (f *fuzzer) run(ctx context.Context, seeds corpus, names []string, mutants uint64) (yield, error) {
	total := yield{worth: map[string]int{}, unjudged: corpus{}, guides: corpus{}, crashes: corpus{}}
	guiding := map[int]bool{}
	for start := 0; start < mostStarts && !f.isStuck() && (len(names) > 0 || total.runs < mutants); start++ {
		did, err := f.start(ctx, seeds.list(names), mutants-total.runs)
		if err != nil {
			return total, err
		}
		for _, entry := range did.found {
			if 0 <= entry.Seed && int(entry.Seed) < len(names) {
				total.worth[names[entry.Seed]] = int(entry.NewEdges)
				continue
			}
			f.queue[int(entry.Number)], total.edges = entry.input, total.edges+int(entry.NewEdges)
			if entry.NewEdges > 0 {
				guiding[int(entry.Number)] = true
			}
		}
		maps.Copy(total.crashes, did.crashes)
		names, total.runs = names[min(did.SeedsTaken, uint64(len(names))):], min(mutants, total.runs+did.Mutants)
		if f.stopsAtFailure && len(did.crashes) > 0 || ctx.Err() != nil {
			break
		}
	}
	for number := range guiding { // each is by now as short as the fuzzer could make it
		total.guides.add(f.queue[number])
	}
	for _, name := range names {
		total.unjudged[name] = seeds[name]
	}
	return total, nil
}

// steadyFlags keep the clock and the machine from steering libFuzzer, and leave the choice of inputs to runtime/fuzzer.
var steadyFlags = []string{
	"-reload=0", "-purge_allocator_interval=-1", "-report_slow_units=1000000", "-seed=1",
	"-timeout=10", "-rss_limit_mb=2560", "-close_fd_mask=3", "-verbosity=0", "-print_funcs=0",
	"-len_control=0", "-entropic=0", "-cross_over=0", "-artifact_prefix=../" + crashFolder + "/",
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

// A process is what one start of the binary did.
type process struct {
	progress
	found   []announcement
	crashes corpus
}

func (f *fuzzer) start(ctx context.Context, seeds [][]byte, mutants uint64) (did process, err error) {
	f.starts++
	room := max(1, f.longest)
	asked := request{MostMutants: mutants, Longest: uint64(room), Random: uint64(f.starts)}
	if err := stage(f.folder, asked, seeds, f.words.list); err != nil {
		return did, err
	}
	for _, seed := range seeds {
		room = max(room, len(seed))
	}
	flags := []string{fmt.Sprintf("-max_len=%d", room), "-detect_leaks=" + map[bool]string{true: "1", false: "0"}[f.leaks]}
	log := &proc.Tail{Size: 4 << 10}
	cmd := proc.Command(ctx, time.Second, f.binary, append(flags, steadyFlags...)...)
	cmd.Args[0] = "fuzzer" // the arguments' length moves the stack
	cmd.Dir, cmd.Env, cmd.Stderr = filepath.Join(f.folder, workFolder), f.environment(), log
	runErr := f.setting.Run(cmd)

	if did.progress, did.found, err = collect(f.folder); err != nil {
		return did, err
	}
	if did.Runs == 0 && runErr != nil && ctx.Err() == nil {
		return did, &fuzzerError{strings.TrimSpace(fmt.Sprintf("%s\n(%v)", strings.TrimSpace(log.String()), runErr))}
	}
	const timedOut, outOfMemory, fewRuns = 70, 71, 1000
	if status := cmd.ProcessState.ExitCode(); did.Mutants < fewRuns && (status == timedOut || status == outOfMemory) {
		f.stalls++
	} else if mutants > 0 {
		f.stalls = 0
	}
	did.crashes, err = f.newCrashes()
	return did, err
}

// newCrashes reads the failing inputs of a process, but for those of places that had failed before.
func (f *fuzzer) newCrashes() (corpus, error) {
	inputs, err := ReadInputs([]string{filepath.Join(f.folder, crashFolder)})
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

// fuzzerError says that libFuzzer cannot run the target at all.
type fuzzerError struct{ detail string }

func (e *fuzzerError) Error() string { return "libFuzzer cannot run this target: " + e.detail }
