package fuzz

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"rules_hunt/tools/internal/proc"
	"rules_hunt/tools/internal/replay"
)

// fuzzer runs a binary from BuildFuzzer.
type fuzzer struct {
	binary     string // an absolute path
	maxLength  int    // of the inputs that it makes and takes in the current round
	dictionary []byte
	setting    replay.Setting
	leaks      bool
	scratch    string
	starts     int // each start has the next seed
}

// yield is what libFuzzer did in one round.
type yield struct {
	found, crashes corpus
	runs           uint64
	failure        *fuzzerError
}

// maxCrashes ends a round early: a shallow defect would stop every further start too.
const maxCrashes = 3

// run makes that many runs from the seeds. libFuzzer stops at a crash, and is then started again.
func (f *fuzzer) run(ctx context.Context, seeds corpus, runs uint64, firstCrashOnly bool) (yield, error) {
	total := yield{found: corpus{}, crashes: corpus{}}
	seeds = maps.Clone(seeds)
	for range maxCrashes {
		one, err := f.start(ctx, seeds.without(total.crashes), runs-total.runs)
		if err != nil {
			return total, err
		}
		maps.Copy(seeds, one.found)
		maps.Copy(total.found, one.found)
		maps.Copy(total.crashes, one.crashes)
		if total.runs += one.runs; total.runs >= runs || len(one.crashes) == 0 || firstCrashOnly || ctx.Err() != nil {
			break
		}
	}
	return total, nil
}

// steadyFlags keep the clock and the machine from steering libFuzzer.
var steadyFlags = []string{
	"-reload=0", "-purge_allocator_interval=-1", "-report_slow_units=1000000",
	"-timeout=10", "-rss_limit_mb=2560", "-close_fd_mask=3", "-verbosity=0", "-print_funcs=0", "-print_final_stats=1",
	// The rounds set the length, and growing it slowly as well would only delay the long inputs.
	"-len_control=0",
}

func (f *fuzzer) environment() []string {
	leaks := "detect_leaks=0:malloc_context_size=0"
	if f.leaks { // LeakSanitizer passes over a block whose stack it did not keep
		leaks = "detect_leaks=1:leak_check_at_exit=0:malloc_context_size=2"
	}
	return []string{
		"ASAN_OPTIONS=symbolize=0:allocator_may_return_null=1:quarantine_size_mb=10:" + leaks,
		"UBSAN_OPTIONS=symbolize=0:halt_on_error=1",
	}
}

var executedUnits = regexp.MustCompile(`stat::number_of_executed_units: (\d+)`)

func (f *fuzzer) start(ctx context.Context, seeds corpus, runs uint64) (yield, error) {
	f.starts++
	dir := filepath.Join(f.scratch, fmt.Sprintf("fuzzer%d", f.starts))
	defer os.RemoveAll(dir)
	args, err := f.stage(dir, seeds)
	if err != nil {
		return yield{}, err
	}
	args = append(args, fmt.Sprintf("-seed=%d", f.starts), fmt.Sprintf("-runs=%d", runs))
	log := &proc.Tail{Size: 16 << 10}
	cmd := f.command(ctx, dir, args...)
	cmd.Stderr = log
	runErr := f.setting.Run(cmd)

	result := yield{found: corpus{}, crashes: corpus{}}
	if err := result.found.addFiles(filepath.Join(dir, "found")); err != nil {
		return result, err
	}
	if err := result.crashes.addFiles(filepath.Join(dir, "crashes")); err != nil {
		return result, err
	}
	if match := executedUnits.FindStringSubmatch(log.String()); match != nil {
		result.runs, _ = strconv.ParseUint(match[1], 10, 64)
	}
	if runErr != nil && ctx.Err() == nil && len(result.crashes) == 0 && result.runs == 0 {
		return result, &fuzzerError{strings.TrimSpace(fmt.Sprintf("%v\n%s", runErr, log))}
	}
	return result, nil
}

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

// stage fills the fuzzer's folder, and returns the arguments that name its files.
func (f *fuzzer) stage(dir string, seeds corpus) ([]string, error) {
	for _, name := range []string{"work", "found", "crashes"} {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o755); err != nil {
			return nil, err
		}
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
	if err := seeds.write(filepath.Join(dir, "seeds")); err != nil {
		return nil, err
	}
	// Given a folder, libFuzzer would take the seeds in the file system's order.
	list := "../seeds/" + strings.Join(seeds.names(), ",../seeds/")
	return append(args, "-seed_inputs=@../seed-list"), os.WriteFile(filepath.Join(dir, "seed-list"), []byte(list), 0o644)
}

var dictionaryLine = regexp.MustCompile(`^(#.*|[^"]*"([^\\]|\\["\\]|\\x[0-9a-fA-F]{2})+")?$`)

// readDictionaries joins dictionaries, since libFuzzer takes only one.
func readDictionaries(paths []string) ([]byte, error) {
	var joined []byte
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read the dictionary: %w", err)
		}
		for i, line := range strings.Split(strings.TrimPrefix(string(text), "\uFEFF"), "\n") {
			if line = strings.TrimSpace(line); !dictionaryLine.MatchString(line) {
				return nil, fmt.Errorf(`%s:%d: a dictionary's line is "word" or name="word", with \\, \" and \xNN as escapes`, path, i+1)
			}
			joined = append(joined, line+"\n"...)
		}
	}
	return joined, nil
}
