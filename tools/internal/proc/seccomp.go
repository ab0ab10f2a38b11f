package proc

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Landlock guards only some protocols, and no file's mode, owner, times or attributes. A filter on
// system calls does the rest.
var (
	refusedCalls = []uint32{unix.SYS_SOCKET, unix.SYS_IO_URING_SETUP}
	// A filter cannot see a path, so these succeed and do nothing: a program may well use them on
	// its own files, and would take a refusal for a fault.
	ignoredCalls = []uint32{
		unix.SYS_CHMOD, unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2,
		unix.SYS_CHOWN, unix.SYS_FCHOWN, unix.SYS_LCHOWN, unix.SYS_FCHOWNAT,
		unix.SYS_UTIME, unix.SYS_UTIMES, unix.SYS_FUTIMESAT, unix.SYS_UTIMENSAT,
		unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_SETXATTRAT,
		unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR, unix.SYS_REMOVEXATTRAT,
	}
)

// callFilter is the filter's program.
func callFilter() []unix.SockFilter {
	const (
		numberOffset, architectureOffset = 0, 4
		firstX32Call                     = 1 << 30

		load, answer     = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_RET | unix.BPF_K
		ifEqual, ifAbove = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_JMP | unix.BPF_JGE | unix.BPF_K
		refuse, ignore   = unix.SECCOMP_RET_ERRNO | uint32(unix.EACCES), unix.SECCOMP_RET_ERRNO
	)
	// The 32-bit conventions number the calls differently.
	program := []unix.SockFilter{
		{Code: load, K: architectureOffset}, {Code: ifEqual, K: unix.AUDIT_ARCH_X86_64, Jt: 1}, {Code: answer, K: refuse},
		{Code: load, K: numberOffset}, {Code: ifAbove, K: firstX32Call, Jf: 1}, {Code: answer, K: refuse},
	}
	add := func(result uint32, calls ...uint32) {
		for _, call := range calls {
			program = append(program, unix.SockFilter{Code: ifEqual, K: call, Jf: 1}, unix.SockFilter{Code: answer, K: result})
		}
	}
	add(refuse, refusedCalls...)
	add(ignore, ignoredCalls...)
	if landlockVersion() < truncateVersion {
		add(refuse, unix.SYS_TRUNCATE)
	}
	return append(program, unix.SockFilter{Code: answer, K: unix.SECCOMP_RET_ALLOW})
}

// filterCalls binds the calling thread, which must have given up new privileges.
func filterCalls() error {
	filter := callFilter()
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	// Without the flag, some kernels turn off speculation, which slows a fuzzer.
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	return nil
}

var canFilterCalls = sync.OnceValue(func() bool {
	works := make(chan bool)
	onDisposableThread(func() { works <- unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == nil && filterCalls() == nil })
	return <-works
})
