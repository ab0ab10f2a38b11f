package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// A build is one binary of a library.
type build struct {
	name  string
	isAFL bool
	env   []string
	flags []string
}

var (
	forCoverage  = build{name: "coverage", flags: []string{"-O0", "-fsanitize=fuzzer", "-fprofile-instr-generate", "-fcoverage-mapping"}}
	forJudging   = build{name: "judge", flags: []string{"-O0", "-gline-tables-only", "-fsanitize=fuzzer,address,undefined"}}
	forLibFuzzer = build{name: "libfuzzer", flags: []string{"-O2", "-fsanitize=fuzzer,address,undefined"}}
	forAFL       = build{name: "afl", isAFL: true, env: []string{"AFL_USE_ASAN=1"}, flags: []string{"-O2", "-fsanitize=fuzzer"}}
	forCmpLog    = build{name: "cmplog", isAFL: true, env: []string{"AFL_LLVM_CMPLOG=1"}, flags: []string{"-O2", "-fsanitize=fuzzer"}}
)

func (b *bench) path(l library, name string) string { return filepath.Join(b.work, l.Name, name) }

// prepare makes the builds that the work folder lacks, and fills hunt's cache of compiled sources.
func (b *bench) prepare(l library, assessor build) error {
	builds := map[string]build{assessor.name: assessor}
	for _, name := range b.peers {
		for _, needed := range peers[name].builds {
			builds[needed.name] = needed
		}
	}
	var group errgroup.Group
	group.SetLimit(cap(b.cores))
	group.Go(func() error {
		_, err := b.runHunt(trial{library: l, limit: time.Second, core: anyCore, out: b.path(l, "warm")})
		return err
	})
	for _, needed := range builds {
		group.Go(func() error { return b.compile(l, needed) })
	}
	return group.Wait()
}

func (b *bench) compile(l library, with build) error {
	if _, err := os.Stat(b.path(l, with.name)); err == nil {
		return nil
	}
	if err := os.MkdirAll(b.path(l, ""), 0o755); err != nil {
		return err
	}
	compiler, flags := b.tools.Bin("clang"), slices.Concat(b.tools.NativeFlags(), b.tools.LinkFlags())
	switch {
	case with.isAFL:
		compiler, flags = map[bool]string{false: "afl-clang-fast", true: "afl-clang-fast++"}[l.isCxx()], nil
	case l.isCxx():
		flags = append(flags, "--driver-mode=g++")
	}
	common := []string{"-w", "-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION", "-lm", "-o", b.path(l, with.name)}
	cmd := exec.Command(compiler, slices.Concat(flags, with.flags, l.Flags, l.Sources, common)...)
	cmd.Dir, cmd.Env = l.Dir, append(os.Environ(), with.env...)
	if text, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("the %s build: %w\n%s", with.name, err, text)
	}
	return nil
}
