package main

import (
	"os"
	"strings"
	"testing"
)

const (
	brokenDiscount = `type Item = { name: string, price: int }
fn discount(item: Item) = if item.price > 1000 { item.price } else { 1000 }
fn capped(item: Item) = expectTrue(discount(item) <= 1000 || item.name != "q")
fn main() = print(discount(Item { name: "a", price: 1 }))
`
	brokenGate = "extern fn abort()\nmatch input() {\n    \"open\" => abort()\n    _ => print(\"shut\")\n}\n"
)

func (u *user) read(name string) string {
	u.Helper()
	text, err := os.ReadFile(u.path(name))
	u.must(err)
	return string(text)
}

func (u *user) expectIn(name string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if text := u.read(name); !strings.Contains(text, part) {
			u.Errorf("%s lacks %q:\n%s", name, part, text)
		}
	}
}

// testCommand returns the arguments of the command that the tool gave for its regression test.
func (c *typed) testCommand() []string {
	c.Helper()
	_, command, found := strings.Cut(c.stdout.String(), "run it: ")
	if !found {
		c.Fatalf("no test was written:\n%s%s", &c.stdout, &c.stderr)
	}
	command, _, _ = strings.Cut(command, "\n")
	return strings.Fields(command)[1:]
}

func TestARegressionTestFailsUntilTheFunctionIsFixed(t *testing.T) {
	u := newUser(t, "MODULE.bazel", "", "shop/shop.osp", brokenDiscount, "shop/BUILD.bazel", "# Ours.\n")
	test := u.hunt(1, "shop/shop.osp", "--fn=capped", "--write-tests=shop/tests").testCommand()
	u.expectIn("shop/tests/capped_expect_3_regress.osp", `capped(Item { name: "q", price: `)
	u.expectIn("shop/BUILD.bazel", "# Ours.", `"tests/capped_expect_3_regress.osp"`, `fn = "regress_capped_expect_3"`)
	u.hunt(1, test...).says("shop/shop.osp:3")

	build := u.read("shop/BUILD.bazel")
	u.hunt(1, "shop/shop.osp", "--fn=capped", "--write-tests=shop/tests").says("kept shop/tests/")
	if again := u.read("shop/BUILD.bazel"); again != build {
		t.Errorf("the same finding was added twice:\n%s", again)
	}

	u.write("shop/shop.osp", strings.Replace(brokenDiscount, "> 1000", "< 1000", 1))
	u.hunt(0, test...).says("exhausted")
	u.hunt(0, "shop/shop.osp", "--fn=capped", "--seed-dir=shop/tests")
}

func TestARegressionTestOfMainFollowsItsWitness(t *testing.T) {
	u := newUser(t, "gate.osp", brokenGate, "tests/gate_abort_3.ktest", "mine")
	test := u.hunt(1, "gate.osp", "--input-bytes=5", "--write-tests=tests").testCommand()
	u.expectIn("tests/BUILD.bazel", `"//:gate.osp"`, `seeds = ["gate_abort_3_2.ktest"]`, "only_seeds = True", "input_bytes = 5")
	if u.read("tests/gate_abort_3.ktest") != "mine" {
		t.Error("a file was overwritten")
	}
	u.hunt(1, test...)
	u.write("gate.osp", strings.Replace(brokenGate, "=> abort()", `=> print("welcome")`, 1))
	u.hunt(0, test...).says("welcome")
}
