// Svcomp measures hunt --prove on tasks of SV-COMP, which are not part of this project.
//
//	svcomp --hunt HUNT FOLDER [-- HUNT FLAGS]
//
// It takes each task below FOLDER that has a verdict on unreach-call, prints a line for each answer that
// is wrong or needs reading, and then the totals. Its exit status is 1 if any answer is wrong.
package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"
	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/dev/rig"
	"rules_hunt/tools/internal/report"
)

type task struct {
	source string
	safe   bool // reach_error is never called
}

func main() {
	hunt := pflag.String("hunt", "hunt", "the hunt `binary`")
	only := pflag.String("only", "", "run only the tasks whose path matches this `regexp`")
	jobs := pflag.Int("jobs", 1, "how many hunts to run at once")
	pflag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil || pflag.NArg() == 0 || *jobs < 1 {
		pflag.Usage()
		os.Exit(2)
	}
	tasks, err := list(pflag.Arg(0), wanted)
	var tally rig.Tally
	var anyWrong atomic.Bool
	var group errgroup.Group
	group.SetLimit(*jobs)
	group.Go(func() error { return err })
	for _, t := range tasks {
		group.Go(func() error {
			hunted, err := rig.Hunt(*hunt, slices.Concat([]string{t.source, "--prove"}, pflag.Args()[1:])...)
			if err != nil {
				return err
			}
			a := t.judge(hunted)
			tally.Count(t.source, map[bool]string{true: "safe: ", false: "unsafe: "}[t.safe]+a.result, a.detail)
			anyWrong.CompareAndSwap(false, a.wrong)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		fmt.Fprintln(os.Stderr, "svcomp:", err)
		os.Exit(2)
	}
	tally.Print()
	if anyWrong.Load() {
		os.Exit(1)
	}
}

type answer struct {
	result, detail string
	wrong          bool
}

// judge holds a report against the task's verdict. A hunt checks more than that verdict speaks of, so a
// finding of another class, such as a signed overflow, is neither right nor wrong until it is read.
func (t task) judge(hunted rig.Hunted) answer {
	r := hunted.Report
	if r == nil {
		return answer{result: "refused", detail: hunted.Complaint}
	}
	reaches := slices.ContainsFunc(r.Findings, func(f report.Finding) bool {
		return f.Class == report.ClassAbort && f.Replay == report.ReplayReproduced
	})
	switch {
	case reaches && t.safe:
		return answer{"WRONG finding", rig.Describe(r), true}
	case r.Verdict == report.VerdictExhausted && !t.safe:
		return answer{"WRONG proof or exhausted", rig.Describe(r), true}
	case reaches:
		return answer{result: "found"}
	case r.Proved:
		return answer{result: "proved"}
	case r.Verdict == report.VerdictFindings:
		return answer{result: "has a finding of another kind", detail: rig.Describe(r)}
	default:
		return answer{result: string(r.Verdict)}
	}
}

func list(folder string, wanted *regexp.Regexp) (tasks []task, err error) {
	err = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".yml" || !wanted.MatchString(path) {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		var definition struct {
			Source     string `yaml:"input_files"`
			Properties []struct {
				File    string `yaml:"property_file"`
				Verdict *bool  `yaml:"expected_verdict"`
			}
		}
		if err := yaml.Unmarshal(text, &definition); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		for _, p := range definition.Properties {
			if filepath.Base(p.File) == "unreach-call.prp" && p.Verdict != nil {
				tasks = append(tasks, task{filepath.Join(filepath.Dir(path), definition.Source), *p.Verdict})
			}
		}
		return nil
	})
	if err == nil && len(tasks) == 0 {
		err = fmt.Errorf("%s holds no such task", folder)
	}
	return tasks, err
}
