package main

import (
	"fmt"
	"os/exec"
	"slices"
	"testing"

	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/testenv"
)

const ledger = `// @link: ledger
// @linkdir: lib
// @link(windows): absent
// @link: m
extern fn ledger_balance(account: int8) -> int16
extern fn ledger_owner() -> string
extern fn free(text: string) -> Unit
let owner = ledger_owner()
expectFalse(ledger_balance(-3) == -300 && owner == "x")
free(owner)
`

func TestALinkedLibraryIsUsedOrRefusedByName(t *testing.T) {
	u := newUser(t, "p.osp", ledger, "ledger.c", `#include <string.h>
short ledger_balance(signed char account) { return (short)(account * 100); }
char *ledger_owner(void) { return strdup("x"); }
`)
	u.hunt(exitUsage, "run", "p.osp").says("p.osp:1:1: `@link: ledger` names a library that is in no")
	tools := testenv.Toolchain(t)
	u.write("lib/README", "")
	clang := exec.Command(tools.Bin("clang"), slices.Concat(tools.NativeFlags(), tools.LinkFlags(),
		[]string{"-O1", "-shared", "-fPIC", u.path("ledger.c"), "-o", u.path("lib/libledger.so")})...)
	if output, err := clang.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	u.hunt(1, "run", "p.osp").says("expect failed")
}

func TestAnExternWithNoSourceMayGiveAnyValue(t *testing.T) {
	u := newUser(t, "p.osp", ledger)
	u.hunt(exitUsage, "p.osp", "--any-extern=leger_owner").says(`no extern named "leger_owner"; nearest: ledger_owner`)
	r := u.hunt(exitFault, "p.osp", "--json", "--input-bytes=1", "--any-extern=ledger_*").report()
	var told []string
	for _, f := range r.Findings {
		for _, event := range f.Events {
			told = append(told, fmt.Sprint(f.Line, " ", event.Subject, " ", event.Value))
		}
	}
	if got := fmt.Sprint(told); got != `[9 ledger_owner gives "x" 9 ledger_balance gives -300]` || r.Findings[0].Replay != report.ReplayReproduced {
		t.Errorf("got %s in %+v", got, r.Findings)
	}
	if len(r.Assumed) != 2 || r.Assumed[0].Kind != "extern" {
		t.Errorf("assumed %v", r.Assumed)
	}
}
