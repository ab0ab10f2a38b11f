// Lcovmerge joins line coverage for `bazel coverage`. It stands in for Bazel's own merger, which is
// a download from outside the package managers, and takes the same flags.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// hits counts the runs of each line of each file.
type hits map[string]map[int]uint64

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "lcovmerge:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	flags := pflag.NewFlagSet("lcovmerge", pflag.ContinueOnError)
	folder := flags.String("coverage_dir", "", "a folder with one test's .dat files")
	list := flags.String("reports_file", "", "a file that lists the reports of many tests")
	manifest := flags.String("source_file_manifest", "", "a file that lists the sources to keep")
	out := flags.String("output_file", "", "the file to write")
	flags.StringArray("filter_sources", nil, "ignored: the manifest is stricter")
	flags.String("sources_to_replace_file", "", "ignored: only Java needs it")
	if err := flags.Parse(args); err != nil {
		return err
	}
	reports, err := findReports(*folder, *list)
	if err != nil {
		return err
	}
	total := hits{}
	for _, path := range reports {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		total.add(string(text))
	}
	if *manifest != "" {
		wanted, err := readLines(*manifest)
		if err != nil {
			return err
		}
		maps.DeleteFunc(total, func(file string, _ map[int]uint64) bool { return !slices.Contains(wanted, file) })
	}
	return os.WriteFile(*out, []byte(total.String()), 0o644)
}

func findReports(folder, list string) ([]string, error) {
	switch {
	case list != "":
		return readLines(list)
	case folder == "":
		return nil, errors.New("give --coverage_dir or --reports_file")
	}
	var reports []string
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".dat" {
			reports = append(reports, path)
		}
		return err
	})
	return reports, err
}

func readLines(path string) ([]string, error) {
	text, err := os.ReadFile(path)
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' }), err
}

func (h hits) add(lcov string) {
	var file string
	for record := range strings.Lines(lcov) {
		var line int
		var count uint64
		if name, ok := strings.CutPrefix(record, "SF:"); ok {
			file = strings.TrimSpace(name)
		} else if _, err := fmt.Sscanf(record, "DA:%d,%d", &line, &count); err == nil {
			if h[file] == nil {
				h[file] = map[int]uint64{}
			}
			h[file][line] += count
		}
	}
}

func (h hits) String() string {
	var out strings.Builder
	for _, file := range slices.Sorted(maps.Keys(h)) {
		fmt.Fprintf(&out, "SF:%s\n", file)
		covered := 0
		for _, line := range slices.Sorted(maps.Keys(h[file])) {
			fmt.Fprintf(&out, "DA:%d,%d\n", line, h[file][line])
			if h[file][line] > 0 {
				covered++
			}
		}
		fmt.Fprintf(&out, "LH:%d\nLF:%d\nend_of_record\n", covered, len(h[file]))
	}
	return out.String()
}
