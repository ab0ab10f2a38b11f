package same

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"rules_hunt/tools/internal/pipeline"
)

// Tree is another version of a folder and all below it.
type Tree struct {
	name       string
	root, twin string // the present folder and the other version of it, both absolute
	here       string // the current folder
}

// Folder takes a folder as the old version of the current one.
func Folder(dir string) (*Tree, error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	twin, err := filepath.Abs(dir)
	return &Tree{name: dir, root: here, twin: twin, here: here}, err
}

// Checkout writes a revision of the current repository to a new folder. It changes nothing in the repository.
func Checkout(ctx context.Context, revision, dir string) (*Tree, error) {
	t := &Tree{name: "git:" + revision, twin: filepath.Join(dir, "tree")}
	git := func(args ...string) (string, error) {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir, cmd.Env = t.root, append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(dir, "index"))
		out, err := cmd.Output()
		if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
			err = errors.New(strings.TrimSpace(string(exit.Stderr)))
		}
		if err != nil {
			return "", fmt.Errorf("cannot read %s: %w", t.name, err)
		}
		return strings.TrimSuffix(string(out), "\n"), nil
	}
	here, err := os.Getwd()
	if err == nil {
		t.here, err = filepath.EvalSymlinks(here)
	}
	if err = errors.Join(err, os.MkdirAll(t.twin, 0o755)); err != nil {
		return nil, err
	}
	if t.root, err = git("rev-parse", "--show-toplevel"); err != nil {
		return nil, err
	}
	id, err := git("rev-parse", "--verify", "--end-of-options", revision+"^{tree}")
	if err != nil {
		return nil, err
	}
	// An archive would leave out the files that are marked export-ignore.
	if _, err := git("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "read-tree", id); err != nil {
		return nil, err
	}
	_, err = git("checkout-index", "--all", "--prefix="+t.twin+"/")
	return t, err
}

// Path gives the other version of a path. It is empty for one outside the tree.
func (t *Tree) Path(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(t.here, path)
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	root, _ := filepath.EvalSymlinks(t.root) // it exists
	within, err := filepath.Rel(root, path)
	if err != nil || !filepath.IsLocal(within) {
		return ""
	}
	return filepath.Join(t.twin, within)
}

// Has says whether the other version has a file or folder.
func (t *Tree) Has(path string) bool {
	_, err := os.Stat(t.Path(path))
	return path != "" && err == nil
}

var pathFlags = []string{"-I", "-iquote", "-isystem", "-idirafter", "-include", "-imacros"}

// Units gives the other version of each unit that has one. A header that the other version lacks,
// such as a generated one, is taken from the present one.
func (t *Tree) Units(present []pipeline.Unit) ([]pipeline.Unit, error) {
	var units []pipeline.Unit
	for _, unit := range present {
		switch {
		case t.Has(unit.Machine):
			units = append(units, pipeline.Unit{Machine: t.Path(unit.Machine), Archived: unit.Archived})
		case t.Has(unit.Source):
			// __FILE__ must read the same in both.
			spelling := "-fmacro-prefix-map=" + t.Path(unit.Source) + "=" + unit.Source
			flags := append(t.flags(unit.Flags), "-idirafter", filepath.Dir(unit.Source), spelling, "-fdebug-prefix-map="+t.twin+"="+t.name)
			units = append(units, pipeline.Unit{Source: t.Path(unit.Source), Flags: flags, Archived: unit.Archived})
		}
	}
	if len(units) == 0 {
		return nil, fmt.Errorf("%s has none of the program's sources, such as %s", t.name, present[0].Source)
	}
	return units, nil
}

func (t *Tree) flags(present []string) []string {
	var flags, fallbacks []string
	for i := 0; i < len(present); i++ {
		flag, path := present[i], ""
		for _, name := range pathFlags {
			if rest, found := strings.CutPrefix(present[i], name); found && rest != "" {
				flag, path = name, rest
				break
			} else if found && i+1 < len(present) {
				i++
				path = present[i]
				break
			}
		}
		switch {
		case path == "":
			flags = append(flags, flag)
		case !t.Has(path):
			flags = append(flags, flag, path)
		case flag == "-include" || flag == "-imacros":
			flags = append(flags, flag, t.Path(path))
		default:
			flags, fallbacks = append(flags, flag, t.Path(path)), append(fallbacks, "-idirafter", path)
		}
	}
	return append(flags, fallbacks...)
}
