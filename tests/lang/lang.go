// Package lang holds Osprey programs that between them use every construct and
// builtin. Those in both/ run in each dialect, and the others in the dialect
// that their folder names. NAME.osp and its ML twin NAME.ospml print NAME.out.
// The programs check their own values, so a hunt verifies them too.
//
// The tests that run them are in tools/internal/osprey/lang_test.go.
package lang

import "embed"

// Programs holds the folders of programs.
//
//go:embed both 0.16 current
var Programs embed.FS
