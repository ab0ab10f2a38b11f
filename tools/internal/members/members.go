// Package members holds the headers that make a program check its own copies into and out of array
// members. No sanitizer sees a copy that runs into the next field, and only the compiler's front end
// knows that an argument is a member, so the check goes into every build from the source.
package members

import (
	"embed"
	"io/fs"
	"os"

	"rules_hunt/tools/internal/outcome"
)

//go:embed include
var headers embed.FS

// Compile calls compile with the flags that add the check. The check works through macros named like
// library functions, so if that fails, as where a file declares memcpy itself, Compile calls it again
// without any. Errors are then about the user's own text.
func Compile(compile func(flags []string) ([]byte, error)) ([]byte, error) {
	folder, err := os.MkdirTemp("", "hunt-members-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	include, err := fs.Sub(headers, "include")
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(folder, include); err != nil {
		return nil, err
	}
	if code, err := compile([]string{"-isystem", folder, "-ffile-prefix-map=" + folder + "/=" + outcome.RuntimePrefix}); err == nil {
		return code, nil
	}
	return compile(nil)
}
