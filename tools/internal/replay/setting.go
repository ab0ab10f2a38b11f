package replay

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"

	"rules_hunt/tools/internal/proc"
)

// Setting is what the user gives every run of a program, beside its input.
type Setting struct {
	Data []Data
	Env  []string // as NAME=VALUE
	// Libraries are the program's shared libraries.
	Libraries []string
	// Unconfined lets native runs change any file and use the network.
	Unconfined bool
}

// Data is a file or folder that the program may read.
type Data struct {
	// Name is what the program calls it: an absolute path, or one from the folder in which the
	// program runs, which may go up once, as those of Bazel's runfiles do.
	Name string
	Path string
}

// LibraryFolder is where a running program finds the shared library with that index in Setting.Libraries.
// The name is relative, so that neither the binary nor its environment differs between machines.
func LibraryFolder(index int) string { return fmt.Sprintf("../libraries%d", index) }

// temporaryFolder stands in for /tmp in a confined run: see runtime/guards/temporary.c.
const temporaryFolder = "../t"

// Files lists the data with each folder's files in its place.
func (s Setting) Files() ([]Data, error) {
	var files []Data
	var add func(Data) error
	add = func(data Data) error {
		// Stat follows links, of which a Bazel sandbox is made. It fails on a cycle of them.
		info, err := os.Stat(data.Path)
		switch {
		case err != nil:
			return fmt.Errorf("cannot read the data: %w", err)
		case info.Mode().IsRegular():
			files = append(files, Data{path.Clean(data.Name), data.Path})
			return nil
		case !info.IsDir():
			return fmt.Errorf("the data %s is neither a regular file nor a folder", data.Path)
		}
		entries, err := os.ReadDir(data.Path)
		for i := 0; err == nil && i < len(entries); i++ {
			err = add(Data{path.Join(data.Name, entries[i].Name()), filepath.Join(data.Path, entries[i].Name())})
		}
		return err
	}
	for _, data := range s.Data {
		if err := add(data); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Start starts the program, from proc.Command, in this setting. Its Dir must be a folder directly
// inside its scratch folder, to which its writes are confined. Call wait in place of proc.Wait.
func (s Setting) Start(cmd *exec.Cmd) (wait func() error, err error) {
	links, err := s.Files()
	if err != nil {
		return nil, err
	}
	for i, library := range s.Libraries {
		links = append(links, Data{LibraryFolder(i), filepath.Dir(library)})
	}
	for _, data := range links {
		if err := data.link(cmd.Dir); err != nil {
			return nil, err
		}
	}
	// Of two values for one name, the later wins.
	cmd.Env = append(append([]string{}, s.Env...), cmd.Env...)
	if s.Unconfined {
		return func() error { return proc.Wait(cmd) }, proc.Start(cmd)
	}
	if err := os.MkdirAll(filepath.Join(cmd.Dir, temporaryFolder), 0o755); err != nil {
		return nil, err
	}
	return proc.StartConfined(cmd, filepath.Dir(cmd.Dir))
}

// Run is Start and its wait.
func (s Setting) Run(cmd *exec.Cmd) error {
	wait, err := s.Start(cmd)
	if err != nil {
		return err
	}
	return wait()
}

func (d Data) link(work string) error {
	if filepath.IsAbs(d.Name) {
		return nil
	}
	if !filepath.IsLocal(filepath.Join(workFolder, d.Name)) {
		return fmt.Errorf("the data %s lies outside the folder in which the program runs", d.Name)
	}
	target, err := filepath.Abs(d.Path)
	if err != nil {
		return err
	}
	link := filepath.Join(work, d.Name)
	if err := os.MkdirAll(filepath.Dir(link), 0o755); err != nil {
		return err
	}
	if err := os.Symlink(target, link); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
