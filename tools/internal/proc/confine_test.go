package proc_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"rules_hunt/tools/internal/proc"
)

// places are what the test sets up for its child, which is this program again.
type places struct {
	Folder    string
	Listeners map[string]string // an address for each network
}

const placesVariable = "CONFINE_TEST_PLACES"

// attempts are the child's work. It prints the name of each that succeeds.
func attempts(at places) map[string]func() error {
	in := func(name string) string { return filepath.Join(at.Folder, name) }
	all := map[string]func() error{
		"overwrite": func() error { return os.WriteFile(in("overwrite"), nil, 0o644) },
		"create":    func() error { return os.WriteFile(in("create"), nil, 0o644) },
		"truncate":  func() error { return os.Truncate(in("truncate"), 0) },
		"remove":    func() error { return os.Remove(in("remove")) },
		"rename":    func() error { return os.Rename(in("rename"), "taken") },
		"mkdir":     func() error { return os.Mkdir(in("mkdir"), 0o755) },
		"symlink":   func() error { return errors.Join(os.Symlink(in("symlink"), "link"), os.WriteFile("link", nil, 0o644)) },
		"metadata": func() error {
			if err := errors.Join(os.Chmod(in("metadata"), 0o600), os.Chtimes(in("metadata"), time.Unix(1, 0), time.Unix(1, 0))); err != nil {
				panic(err)
			}
			if info, err := os.Stat(in("metadata")); err != nil || info.Mode() != 0o600 && info.ModTime().Unix() != 1 {
				return errors.New("unchanged")
			}
			return nil
		},
		"own read": func() error { _, err := os.ReadFile(in("read")); return err },
		"own null": func() error { return os.WriteFile(os.DevNull, []byte("x"), 0o644) },
		"own files": func() error {
			return errors.Join(os.Mkdir("a", 0o755), os.WriteFile("a/b", nil, 0o644), os.Rename("a/b", "a/c"), os.RemoveAll("a"))
		},
	}
	for network, address := range at.Listeners {
		all[network] = func() error { _, err := net.Dial(network, address); return err }
	}
	return all
}

func TestMain(m *testing.M) {
	var at places
	if json.Unmarshal([]byte(os.Getenv(placesVariable)), &at) != nil {
		os.Exit(m.Run())
	}
	for name, attempt := range attempts(at) {
		if attempt() == nil {
			fmt.Println(name)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAConfinedChildChangesOnlyItsScratchFolder(t *testing.T) {
	if gap := proc.Unconfined(); gap != "" {
		t.Skip(gap)
	}
	stream, datagram := must(net.Listen("tcp", "127.0.0.1:0")), must(net.ListenPacket("udp", "127.0.0.1:0"))
	local := must(net.Listen("unix", fmt.Sprintf("@confine-test-%d", os.Getpid())))
	defer func() { _ = errors.Join(stream.Close(), datagram.Close(), local.Close()) }()
	listeners := map[string]string{"tcp": stream.Addr().String(), "udp": datagram.LocalAddr().String(), "unix": local.Addr().String()}

	// The free run comes last, and so also shows that nothing of the confinement stays with us.
	for _, confined := range []bool{true, false} {
		at, scratch := places{Folder: t.TempDir(), Listeners: listeners}, t.TempDir()
		for _, name := range []string{"overwrite", "truncate", "remove", "rename", "symlink", "metadata", "read"} {
			if err := os.WriteFile(filepath.Join(at.Folder, name), []byte("kept"), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		var output strings.Builder
		cmd := proc.Command(t.Context(), 0, must(os.Executable()))
		cmd.Dir, cmd.Env = scratch, []string{placesVariable + "=" + string(must(json.Marshal(at)))}
		cmd.Stdout, cmd.Stderr = &output, os.Stderr
		run := func() error { return proc.Run(cmd) }
		if confined {
			run = func() error { return proc.RunConfined(cmd, scratch) }
		}
		if err := run(); err != nil {
			t.Fatal(err)
		}
		for name := range maps.Keys(attempts(at)) {
			if got, want := strings.Contains(output.String(), name+"\n"), !confined || strings.HasPrefix(name, "own "); got != want {
				t.Errorf("confined %t: %s succeeds: %t", confined, name, got)
			}
		}
	}
}

func TestAConfinedChildThatCannotStartIsAnError(t *testing.T) {
	if err := proc.RunConfined(proc.Command(t.Context(), 0, filepath.Join(t.TempDir(), "absent")), t.TempDir()); !errors.Is(err, syscall.ENOENT) {
		t.Errorf("got %v", err)
	}
}
