// Package proc starts child processes that cannot outlive their parent or their context, and
// confines those that run the user's code.
package proc

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"
)

// Command prepares a child with an empty environment and a process group of its own. When ctx ends,
// the child gets SIGINT and the grace period to finish, or SIGKILL at once if grace is zero.
func Command(ctx context.Context, grace time.Duration, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = []string{}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	cmd.WaitDelay = max(grace, time.Second)
	cmd.Cancel = func() error {
		if grace == 0 {
			return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		}
		return cmd.Process.Signal(syscall.SIGINT)
	}
	return cmd
}

// Wait waits for a started Command, then ends whatever it left running in its group.
func Wait(cmd *exec.Cmd) error {
	err := cmd.Wait()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails when, as usual, nothing is left
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil // the child succeeded; a descendant held its output open
	}
	return err
}

// Start starts a Command with address randomisation off, so that equal runs see equal addresses.
// Where the system forbids that, as some containers do, the child starts with it on.
func Start(cmd *exec.Cmd) error {
	const query, noRandomize = 0xffffffff, 0x0040000
	runtime.LockOSThread() // the setting belongs to the thread that forks
	defer runtime.UnlockOSThread()
	if old, _, errno := syscall.RawSyscall(syscall.SYS_PERSONALITY, query, 0, 0); errno == 0 {
		_, _, _ = syscall.RawSyscall(syscall.SYS_PERSONALITY, old|noRandomize, 0, 0)
		defer func() { _, _, _ = syscall.RawSyscall(syscall.SYS_PERSONALITY, old, 0, 0) }()
	}
	return cmd.Start()
}

// Run starts a Command and waits for it.
func Run(cmd *exec.Cmd) error {
	if err := Start(cmd); err != nil {
		return err
	}
	return Wait(cmd)
}

// Tail is a writer that keeps only the last Size bytes.
type Tail struct {
	Size int

	mu   sync.Mutex
	data []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p...)
	if len(t.data) > 2*t.Size {
		t.data = bytes.Clone(t.data[len(t.data)-t.Size:])
	}
	return len(p), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.data[max(0, len(t.data)-t.Size):])
}
