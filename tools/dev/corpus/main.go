// Corpus measures hunt on a folder of Osprey programs that come with their expected output, such
// as the tests/ folder of Osprey's own repository. That folder is not part of this project.
//
//	corpus --hunt HUNT [--dialect D] run|auto|hunt|all-fns [FOLDER] [-- HUNT FLAGS]
//
// It prints a line for each program that falls short, and then the totals. Its exit status is 1 if
// any program failed; an unfinished hunt is counted, but is no failure.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/pflag"
)

// envCorpus names the folder when the command line does not.
const envCorpus = "OSPREY_CORPUS"

type settings struct {
	hunt, dialect string
	extra         []string // further flags for hunt
	limit         time.Duration
	jobs          int
	measure       measure
	programs      []program
}

func main() {
	s, err := parse(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "corpus:", err)
		os.Exit(2)
	}
	if !s.sweep(os.Stdout) {
		os.Exit(1)
	}
}

func parse(args []string) (*settings, error) {
	s := &settings{}
	flags := pflag.NewFlagSet("corpus", pflag.ExitOnError)
	flags.StringVar(&s.hunt, "hunt", "hunt", "the hunt `binary`")
	flags.StringVar(&s.dialect, "dialect", "0.16", "the programs' `dialect`")
	flags.DurationVar(&s.limit, "timeout", 30*time.Minute, "the longest that one program may take")
	flags.IntVar(&s.jobs, "jobs", 1, "how many programs to run at once")
	only := flags.String("only", "", "take only the programs whose path matches this `regexp`")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	words := flags.Args()
	if dash := flags.ArgsLenAtDash(); dash >= 0 {
		words, s.extra = words[:dash], words[dash:]
	}
	if len(words) == 1 && os.Getenv(envCorpus) != "" {
		words = []string{words[0], os.Getenv(envCorpus)}
	}
	if len(words) != 2 || measures[words[0]] == nil || s.jobs < 1 {
		return nil, fmt.Errorf("name one of run, auto, hunt or all-fns, and then the folder (or set %s)", envCorpus)
	}
	s.measure = measures[words[0]]
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return nil, fmt.Errorf("--only: %w", err)
	}
	if strings.ContainsRune(s.hunt, filepath.Separator) {
		s.hunt = fromCaller(s.hunt)
	}
	if s.hunt, err = exec.LookPath(s.hunt); err != nil {
		return nil, fmt.Errorf("--hunt: %w", err)
	}
	if s.programs, err = findPrograms(fromCaller(words[1]), wanted); err == nil && len(s.programs) == 0 {
		err = fmt.Errorf("%s holds no program with an expected output", words[1])
	}
	return s, err
}

// fromCaller makes a path absolute from where the user typed it, which `bazel run` leaves.
func fromCaller(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(os.Getenv("BUILD_WORKING_DIRECTORY"), path)
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// sweep measures every program, and reports whether none failed.
func (s *settings) sweep(out io.Writer) bool {
	results := make([]chan result, len(s.programs))
	queue := make(chan int, len(s.programs))
	for i := range s.programs {
		results[i] = make(chan result, 1)
		queue <- i
	}
	close(queue)
	var workers sync.WaitGroup
	for range s.jobs {
		workers.Go(func() {
			for i := range queue {
				results[i] <- s.measure(s, s.programs[i])
			}
		})
	}
	totals := map[outcome]int{}
	for i, p := range s.programs {
		for _, entry := range <-results[i] {
			totals[entry.outcome]++
			if entry.detail != "" {
				fmt.Fprintf(out, "%s: %s: %s\n", p.name, entry.outcome, entry.detail)
			}
		}
	}
	workers.Wait()
	fmt.Fprintf(out, "%d programs", len(s.programs))
	for _, o := range slices.Sorted(maps.Keys(totals)) {
		fmt.Fprintf(out, ", %d %s", totals[o], o)
	}
	fmt.Fprintln(out)
	return totals[failed] == 0
}

// output is how one run of hunt ended.
type output struct {
	stdout, stderr string
	status         int
}

// invoke runs hunt in a scratch folder, since programs write files.
func (s *settings) invoke(args ...string) (output, error) {
	dir, err := os.MkdirTemp("", "corpus")
	if err != nil {
		return output{}, err
	}
	defer os.RemoveAll(dir)
	ctx, cancel := context.WithTimeout(context.Background(), s.limit)
	defer cancel()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, s.hunt, append(args, s.extra...)...)
	command.Dir, command.Stdout, command.Stderr = dir, &stdout, &stderr
	command.Env = append(command.Environ(), "BUILD_WORKING_DIRECTORY="+dir)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = 5 * time.Second
	err = command.Run()
	if ctx.Err() != nil {
		return output{}, fmt.Errorf("still running after %s", s.limit)
	}
	var exit *exec.ExitError
	if err != nil && !errors.As(err, &exit) {
		return output{}, err
	}
	return output{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}, nil
}
