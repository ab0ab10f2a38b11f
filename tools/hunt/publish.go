package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/report"
)

// publish saves the report and prints it. It prints even what it cannot save.
func (h *hunt) publish(result *report.Report) error {
	workingDirectory, _ := os.Getwd() // only for the record
	result.Context = &report.Context{
		Command: append([]string{"hunt"}, os.Args[1:]...), WorkingDirectory: workingDirectory,
		MaxMemoryMB: h.maxMemoryMB, Replay: !h.noReplay,
	}
	dir := cmp.Or(h.out, defaultFolder(h.program.name, result.Context))
	for i := range result.Findings {
		if f := &result.Findings[i]; f.Reproduce == "" && f.Witness != "" && f.IsDefect() {
			f.Reproduce = h.reproduceCommand(f, dir)
		}
	}

	saved, saveErr := h.save(result, dir)
	if saveErr != nil && h.out == "" {
		warn(fmt.Errorf("the report was not saved; choose a folder with --out: %w", saveErr))
		saveErr = nil
	}
	var sarifErr error
	if h.sarif != "" {
		sarifErr = outdir.Write(h.sarif, func(w io.Writer) error { return report.WriteSARIF(w, result) })
	}
	if err := h.print(result, saved); err != nil {
		return errors.Join(fmt.Errorf("cannot print the report: %w", err), saveErr, sarifErr)
	}
	return errors.Join(saveErr, sarifErr)
}

// save fills dir, and returns the path of the report that people should open, if there is one.
func (h *hunt) save(result *report.Report, dir string) (string, error) {
	files := []struct {
		name  string
		skip  bool
		write func(io.Writer) error
	}{
		{"report.json", h.noJSON, func(w io.Writer) error { return report.WriteJSON(w, result) }},
		{"report.html", h.noHTML, func(w io.Writer) error { return report.WriteHTML(w, result, report.DirSources(".")) }},
	}
	var best string
	for _, file := range files {
		if file.skip {
			continue
		}
		if err := outdir.Write(filepath.Join(h.stage, file.name), file.write); err != nil {
			return "", err
		}
		best = filepath.Join(dir, file.name)
	}
	if h.out == "" && best == "" && len(result.Findings) == 0 {
		return "", nil
	}
	if err := outdir.Replace(dir, h.stage); err != nil {
		return "", err
	}
	return best, nil
}

func (h *hunt) print(result *report.Report, saved string) error {
	if h.json {
		return report.WriteJSON(os.Stdout, result)
	}
	err := report.WriteText(os.Stdout, result, report.TextOptions{Sources: report.DirSources("."), Color: report.UseColor(os.Stdout)})
	if err == nil && saved != "" {
		_, err = fmt.Println("report:", report.Plain(saved))
	}
	return err
}

// defaultFolder keeps reports out of the user's sources. The same command reuses its folder.
func defaultFolder(program string, context *report.Context) string {
	root, err := os.UserCacheDir()
	if err != nil {
		root = filepath.Join(os.TempDir(), fmt.Sprintf("cache-%d", os.Getuid()))
	}
	key := sha256.Sum256([]byte(strings.Join(append([]string{context.WorkingDirectory}, context.Command...), "\x00")))
	name := unsafeInShell.ReplaceAllString(filepath.Base(program), "_")
	return filepath.Join(root, "rules_hunt", "reports", fmt.Sprintf("%.64s-%x", name, key[:4]))
}

func checkSARIFPath(path string) error {
	if path != "" && (isFolder(path) || !isFolder(filepath.Dir(path))) {
		return usageError("--sarif %s must name a file in a folder that exists", path)
	}
	if _, isSource := languages[filepath.Ext(path)]; isSource {
		return usageError("--sarif takes the name of the file to write, and %s is a source file", path)
	}
	return nil
}

// reproduceCommand is the command that runs the finding's witness natively.
func (h *hunt) reproduceCommand(f *report.Finding, dir string) string {
	words := slices.Concat([]string{"run"}, h.flags.Args(), []string{"--witness=" + filepath.Join(dir, f.Witness)})
	words = append(words, h.fuzz.Args()...)
	words = append(words, h.build.args()...)
	if f.Entry != "" {
		words = append(words, "--fn="+f.Entry)
	}
	for _, name := range []string{"input-bytes", "engine", "dialect", "arith", "schedules", "switches", "collection-size", "depth"} {
		if h.flags.Changed(name) {
			words = append(words, "--"+name+"="+h.flags.Lookup(name).Value.String())
		}
	}
	words = append(words, slices.Concat(h.externFlags(), h.functionFlags())...)
	if f.Class == report.ClassLeak || f.Class == report.ClassUninit {
		words = append(words, "--class="+string(f.Class))
	}
	return shellCommand(words...)
}

var unsafeInShell = regexp.MustCompile(`[^\w@%+=:,./-]`)

// shellCommand spells a run of this tool as the user would type it.
func shellCommand(args ...string) string {
	words := []string{os.Args[0]}
	if workspace := os.Getenv("BUILD_WORKSPACE_DIRECTORY"); workspace != "" {
		words = []string{bazelCommand(workspace), "run", "@rules_hunt//:hunt", "--"}
	}
	return shellLine(append(words, args...))
}

func shellLine(words []string) string {
	for i, word := range words {
		if word == "" || unsafeInShell.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func bazelCommand(workspace string) string {
	wrapper := filepath.Join(workspace, "bazelw")
	if _, err := os.Stat(wrapper); err != nil {
		return "bazel"
	}
	if workspace == os.Getenv("BUILD_WORKING_DIRECTORY") {
		return "./bazelw"
	}
	return wrapper
}
