package irtext_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/irtext"
)

const sample = `; ModuleID = 'sample'
source_filename = "sample.c"

%struct.anon = type { i8 }
%struct.anon.4 = type { i32 }

@.str.7 = private constant [10 x i8] c"@unused;}\00"
@0 = private constant %struct.anon.4 zeroinitializer
@outside = external global i32

; Function Attrs: cold
define void @unused(%struct.anon %value) {
  ret void
}

define internal void @"caf\C3\A9.12"() {
  store ptr @.str.7, ptr @0 ; not @unused
  ret void
}

define i32 @main() {
  call void @"caf\C3\A9.12"()
  %n = load i32, ptr @outside, !dbg !1
  ret i32 %n
}

declare !dbg !2 extern_weak void @optional() #1

!0 = !DIFile(filename: "sample.c", directory: ".", checksumkind: CSK_MD5, checksum: "0123")
!3 = !DITemplateValueParameter(value: ptr @unused)
`

func TestPruneAndCanonicalize(t *testing.T) {
	module := irtext.Parse(sample)
	module.Prune([]string{"main"}, func(*irtext.Symbol) []string { return nil })
	module.Canonicalize()
	const want = `%struct.anon = type { i32 }
@outside = external global i32
@.const = private constant [10 x i8] c"@unused;}\00"
@.const.1 = private constant %struct.anon zeroinitializer
define i32 @main() {
  call void @"caf\C3\A9"()
  %n = load i32, ptr @outside, !dbg !1
  ret i32 %n
}
define internal void @"caf\C3\A9"() {
  store ptr @.const, ptr @.const.1 ; not @unused
  ret void
}
!0 = !DIFile(filename: "sample.c", directory: ".")
!3 = !DITemplateValueParameter(value: ptr null)
`
	if diff := cmp.Diff(want, module.String()); diff != "" {
		t.Error(diff)
	}
}

func TestDeclarations(t *testing.T) {
	module := irtext.Parse(sample)
	if outside := module.Lookup("outside"); outside.Defined || outside.Weak {
		t.Errorf("got %+v", outside)
	}
	if optional := module.Lookup("optional"); optional.Defined || !optional.Weak {
		t.Errorf("got %+v", optional)
	}
	if got := irtext.NewSymbol("declare !dbg !2 i32 @f(ptr noundef, ...) #1").Heading(); got != "define i32 @f(ptr noundef, ...)" {
		t.Errorf("got %q", got)
	}
	if got := irtext.Plain(`"caf\C3\A9"`); got != "café" {
		t.Errorf("got %q", got)
	}
}

func TestInsertBeforeUsesKeepsTheSourcePosition(t *testing.T) {
	main := irtext.Parse(sample).Lookup("main")
	main.InsertBeforeUses("outside", "  call void @stop()")
	if !strings.Contains(main.Text, "  call void @stop(), !dbg !1\n  %n = load") {
		t.Error(main.Text)
	}
}

func TestRedirectLeavesLabelsWithTheirFunction(t *testing.T) {
	table := irtext.NewSymbol("@f.table = global [2 x ptr] [ptr blockaddress(@f, %1), ptr @f]")
	table.Redirect(map[string]string{"f": "g"})
	if !strings.HasSuffix(table.Text, "[ptr blockaddress(@f, %1), ptr @g]") {
		t.Error(table.Text)
	}
}
