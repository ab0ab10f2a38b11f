package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// The caps are far above what a refusal takes, and far below what reading on would.
func TestLimitsRefuseUnderACapOnMemoryAndProcessorTime(t *testing.T) {
	t.Parallel()
	doubling := "type Pair<A, B> = { a: A, b: B }\nfn f0(x) = Pair { a: x, b: x }\n"
	for i := range 30 {
		doubling += fmt.Sprintf("fn f%d(x) = f%d(f%[2]d(x))\n", i+1, i)
	}
	u := newUser(t, "tokens.osp", strings.Repeat("1\n", 3_000_000), "type.osp", doubling,
		"deep.osp", strings.Repeat("(", 200_000), "chain.osp", "1"+strings.Repeat(" + 1", 400_000))
	for _, name := range []string{"huge.osp", "huge.bc", "huge.c", "huge.ktest"} {
		u.write(name, "")
		u.must(os.Truncate(u.path(name), 8<<30))
	}
	for _, test := range []struct {
		command string
		status  int
		says    string
	}{
		{"check huge.osp", exitFault, "limit of 8 MiB"},
		{"check tokens.osp", exitFault, "limit of 2000000 tokens"},
		{"check deep.osp", exitFault, "limit of 1000 levels"},
		{"check chain.osp", exitFault, "limit of 10000 links"},
		{"check type.osp", exitFault, "more than 10000 parts"},
		{"huge.bc", exitUsage, "limit of 128 MiB"},
		{"huge.c", exitUsage, "limit of 64 MiB"},
		{"ktest huge.ktest", exitUsage, "limit of 64 MiB"},
	} {
		c := u.command(strings.Fields(test.command)...)
		u.must(c.Start())
		for resource, limit := range map[int]uint64{unix.RLIMIT_DATA: 2 << 30, unix.RLIMIT_CPU: 60} {
			_ = unix.Prlimit(c.Process.Pid, resource, &unix.Rlimit{Cur: limit, Max: limit}, nil) // fails only if it has ended
		}
		c.finish(test.status).says(test.says)
	}
}
