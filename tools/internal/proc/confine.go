package proc

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"sync"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// Landlock and seccomp bind the thread that asks for them, and all that it starts. So each confined
// child is started from a thread of its own, which ends with it, and no helper program is needed.

// StartConfined starts a Command that can change files only under the folder scratch, and can open
// no socket. It can still read what the user can. Call wait in place of Wait.
// The part that Unconfined names is left out.
func StartConfined(cmd *exec.Cmd, scratch string) (wait func() error, err error) {
	started, ended := make(chan error), make(chan struct{})
	onDisposableThread(func() {
		err := confineThread(scratch)
		if err == nil {
			err = Start(cmd)
		}
		if started <- err; err == nil {
			<-ended // the child is killed when the thread that started it ends
		}
	})
	if err := <-started; err != nil {
		return nil, err
	}
	return func() error {
		defer close(ended)
		return Wait(cmd)
	}, nil
}

// RunConfined is StartConfined and its wait.
func RunConfined(cmd *exec.Cmd, scratch string) error {
	wait, err := StartConfined(cmd, scratch)
	if err != nil {
		return err
	}
	return wait()
}

// Unconfined says what this kernel leaves open to a confined child, as a clause for people.
// It is empty if the kernel can guard both files and the network.
func Unconfined() string {
	switch files, network := landlockVersion() > 0, canFilterCalls(); {
	case !files && !network:
		return "this kernel offers neither Landlock nor seccomp, so native runs could change files and use the network"
	case !files:
		return "this kernel does not offer Landlock, so native runs could change files"
	case !network:
		return "this kernel does not offer seccomp, so native runs could use the network"
	}
	return ""
}

// onDisposableThread runs work on a thread that no other goroutine will ever use.
func onDisposableThread(work func()) {
	locked := make(chan struct{})
	go func() {
		runtime.LockOSThread()
		if unix.Gettid() != unix.Getpid() {
			close(locked)
			work() // Go ends a thread whose goroutine returns while locked to it
			return
		}
		// The main thread cannot end. While it is held here, the next goroutine gets another.
		onDisposableThread(work)
		runtime.UnlockOSThread()
		close(locked)
	}()
	<-locked
}

func confineThread(scratch string) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("cannot give up privileges: %w", err)
	}
	if landlockVersion() > 0 {
		if err := restrictWrites(scratch); err != nil {
			return fmt.Errorf("cannot confine writes to %s: %w", scratch, err)
		}
	}
	if canFilterCalls() {
		if err := filterCalls(); err != nil {
			return fmt.Errorf("cannot shut off the network: %w", err)
		}
	}
	return nil
}

// landlockVersion is 0 without Landlock.
var landlockVersion = sync.OnceValue(func() int {
	version, err := landlock.LandlockGetABIVersion()
	if err != nil {
		return 0
	}
	return version
})

// truncateVersion is the first Landlock that guards a file's length.
const truncateVersion = 3

// guards holds what each version of Landlock adds.
var guards = map[int]landlock.RulesetAttr{
	1: {HandledAccessFS: landlock.AccessFSWriteFile | landlock.AccessFSRemoveDir | landlock.AccessFSRemoveFile |
		landlock.AccessFSMakeDir | landlock.AccessFSMakeReg | landlock.AccessFSMakeSock | landlock.AccessFSMakeFifo |
		landlock.AccessFSMakeSym | makeDevice},
	2:               {HandledAccessFS: landlock.AccessFSRefer},
	truncateVersion: {HandledAccessFS: landlock.AccessFSTruncate},
	5:               {HandledAccessFS: landlock.AccessFSIoctlDev},
	6:               {Scoped: landlock.ScopeSignal | landlock.ScopeAbstractUnixSocket},
	9:               {HandledAccessFS: landlock.AccessFSResolveUnix},
}

const (
	makeDevice = landlock.AccessFSMakeChar | landlock.AccessFSMakeBlock
	useDevice  = landlock.AccessFSWriteFile | landlock.AccessFSTruncate | landlock.AccessFSIoctlDev
)

func restrictWrites(scratch string) error {
	var guarded landlock.RulesetAttr
	for version, added := range guards {
		if version <= landlockVersion() {
			guarded.HandledAccessFS |= added.HandledAccessFS
			guarded.Scoped |= added.Scoped
		}
	}
	ruleset, err := landlock.LandlockCreateRuleset(&guarded, 0)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	if err := allow(ruleset, scratch, guarded.HandledAccessFS&^makeDevice); err != nil {
		return err
	}
	for _, sink := range []string{"/dev/null", "/dev/zero", "/dev/full"} {
		if err := allow(ruleset, sink, guarded.HandledAccessFS&useDevice); err != nil && !errors.Is(err, unix.ENOENT) {
			return err
		}
	}
	return landlock.LandlockRestrictSelf(ruleset, 0)
}

func allow(ruleset int, path string, access uint64) error {
	file, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(file)
	return landlock.LandlockAddPathBeneathRule(ruleset, &landlock.PathBeneathAttr{AllowedAccess: access, ParentFd: file}, 0)
}
