// Fuzzbench runs hunt, KLEE and libFuzzer on the same planted fuzz targets, and prints a table.
//
//	fuzzbench --hunt PROGRAM tests/fuzz
//
// Each tool is timed from the source file to its first report, compilation included. A target marks
// its defect's line with "// defect", and gives hunt its flags on a line that starts "// hunt:".
package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/toolchain"
)

// bench holds what every run needs.
type bench struct {
	tools   toolchain.Toolchain
	hunt    string
	root    string
	limit   time.Duration
	repeats int
}

// target is one planted program.
type target struct {
	name, path string
	flags      []string
	defect     string // "name.c:line", or empty for a clean one
}

// result is one tool's run on one target.
type result struct {
	found, finished bool
	falseReports    int
	harnessLines    int
	elapsed         time.Duration
}

func main() {
	var b bench
	pflag.StringVar(&b.hunt, "hunt", os.Getenv("HUNT_BIN"), "the hunt `PROGRAM`")
	pflag.DurationVar(&b.limit, "limit", 20*time.Second, "the time that each tool gets for a target")
	pflag.IntVar(&b.repeats, "repeats", 3, "report the median of `N` runs; a run that reaches the limit is not repeated")
	pflag.Parse()
	if err := b.run(); err != nil {
		fmt.Fprintln(os.Stderr, "fuzzbench:", err)
		os.Exit(2)
	}
}

func (b *bench) run() (err error) {
	if pflag.NArg() != 1 || b.hunt == "" || b.repeats < 1 {
		return fmt.Errorf("usage: fuzzbench --hunt PROGRAM FOLDER")
	}
	if b.tools, err = toolchain.FromEnv(); err != nil {
		return err
	}
	if b.hunt, err = filepath.Abs(b.hunt); err != nil {
		return err
	}
	if b.root = pflag.Arg(0); !filepath.IsAbs(b.root) {
		if b.root, err = filepath.Abs(filepath.Join(os.Getenv("BUILD_WORKING_DIRECTORY"), b.root)); err != nil {
			return err
		}
	}
	paths, _ := filepath.Glob(filepath.Join(b.root, "targets", "*.c")) // the pattern is well-formed
	if len(paths) == 0 {
		return fmt.Errorf("%s has no targets/*.c", b.root)
	}
	fmt.Println("| Target | hunt | KLEE | libFuzzer | Harness lines (hunt, KLEE, libFuzzer) | False reports |\n|---|---|---|---|---|---|")
	for _, path := range paths {
		t, err := readTarget(path)
		if err != nil {
			return err
		}
		if err := b.row(t); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
	}
	return nil
}

func (b *bench) row(t target) error {
	var cells, lines, falseReports []string
	for i, tool := range []func(target, string) (result, error){b.runHunt, b.runKLEE, b.runLibFuzzer} {
		if i == 1 && b.tools.KLEE == "" {
			cells, lines, falseReports = append(cells, "skipped"), append(lines, "-"), append(falseReports, "-")
			continue
		}
		r, err := b.median(t, tool)
		if err != nil {
			return err
		}
		cells = append(cells, r.words(t))
		lines, falseReports = append(lines, fmt.Sprint(r.harnessLines)), append(falseReports, fmt.Sprint(r.falseReports))
	}
	fmt.Printf("| `%s` | %s | %s | %s |\n", t.name, strings.Join(cells, " | "), strings.Join(lines, ", "), strings.Join(falseReports, ", "))
	return nil
}

func (b *bench) median(t target, tool func(target, string) (result, error)) (result, error) {
	var results []result
	for range b.repeats {
		scratch, err := os.MkdirTemp("", "fuzzbench-")
		if err != nil {
			return result{}, err
		}
		start := time.Now()
		r, err := tool(t, scratch)
		r.elapsed = time.Since(start)
		if err := cmp.Or(err, os.RemoveAll(scratch)); err != nil {
			return result{}, err
		}
		if results = append(results, r); r.elapsed >= b.limit {
			break
		}
	}
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.elapsed, b.elapsed) })
	return results[len(results)/2], nil
}

func (r result) words(t target) string {
	outcome := "missed"
	switch {
	case r.found:
		outcome = "found"
	case t.defect == "" && r.finished:
		outcome = "exhausted"
	case t.defect == "":
		outcome = "unfinished"
	}
	return fmt.Sprintf("%s, %.2f s", outcome, r.elapsed.Seconds())
}

func readTarget(path string) (target, error) {
	text, err := os.ReadFile(path)
	t := target{name: strings.TrimSuffix(filepath.Base(path), ".c"), path: path}
	for i, line := range strings.Split(string(text), "\n") {
		if flags, found := strings.CutPrefix(line, "// hunt:"); found {
			t.flags = strings.Fields(flags)
		}
		if strings.HasSuffix(line, "// defect") {
			t.defect = fmt.Sprintf("%s:%d", filepath.Base(path), i+1)
		}
	}
	return t, err
}
