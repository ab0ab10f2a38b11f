package selection

import (
	"fmt"
	"strings"
	"testing"
)

func TestChoose(t *testing.T) {
	all := []Function{{Name: "add"}, {Name: "Tax::add"}, {Name: "Tax::rate"}, {Name: "Fee::rate"}, {Name: "open", Skip: "a Ptr"}, {Name: "a.b"}}
	for _, c := range []struct{ only, skip, want string }{
		{"", "", "[{add } {Tax::add } {Tax::rate } {Fee::rate } {open a Ptr} {a.b }]"},
		{"Fee::rate add", "", "[{add } {Fee::rate }]"},
		{"Tax::*", "*add", "[{Tax::add it was left out} {Tax::rate }]"},
		{"r*", "", "[{Tax::rate } {Fee::rate }]"},
		{"*n a.*", "", "[{open a Ptr} {a.b }]"},
		{"add open", "", `cannot hunt function "open": a Ptr`},
		{"add rate", "", `no function named "rate"; nearest: Tax::rate, Fee::rate, `},
		{"", "x*", `no function named "x*"`},
	} {
		chosen, err := Patterns{strings.Fields(c.only), strings.Fields(c.skip)}.Choose(all)
		got := fmt.Sprint(chosen)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("--fn %q --skip-fn %q: got %s, want %s", c.only, c.skip, got, c.want)
		}
	}
}
