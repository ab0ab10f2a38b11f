package pipeline

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"rules_hunt/tools/internal/members"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/toolchain"
)

// sanitizedAttribute is load.SanitizedAttribute, of the built-in engine.
const sanitizedAttribute = "hunt-sanitized"

var dropsMemoryChecks = regexp.MustCompile(`^-fno-sanitize=(.*,)?(memory|all)(,|$)`)

// asSanitized are the flags that show the engine a source as both ASan's and MSan's builds see it:
// with __has_feature, no_sanitize and the calls of their interface, but without their instrumentation.
// That is among the passes, so none runs here; the link runs those that unoptimised code needs.
func asSanitized(userFlags []string) []string {
	flags := []string{"-Xclang", "-disable-llvm-passes", "-Xclang", "-default-function-attr", "-Xclang", sanitizedAttribute}
	if slices.ContainsFunc(userFlags, dropsMemoryChecks.MatchString) {
		return flags
	}
	// Only clang's driver refuses the two sanitizers together.
	return append(flags, "-Xclang", "-fsanitize=memory", "-Xclang", "-fsanitize-memory-use-after-dtor")
}

// compileCheckingMembers adds the check of copies past an array member. That works through macros
// named like library functions, so a source that they break, such as one that declares memcpy again,
// is compiled without them. Any error is then about the user's own text.
func compileCheckingMembers(ctx context.Context, tools toolchain.Toolchain, plain compilation) ([]byte, error) {
	// The folder is among the flags, so it must stay the same for the cache to be of use.
	parent := filepath.Dir(tools.Cache)
	if tools.Cache == "" || os.MkdirAll(parent, 0o700) != nil {
		parent = ""
	}
	folder, cleanUp, err := installMembers(parent)
	if err != nil {
		return nil, err
	}
	defer cleanUp()
	checked := plain
	checked.args = slices.Concat(plain.args, []string{"-isystem", folder, "-ffile-prefix-map=" + folder + "/=" + outcome.RuntimePrefix}, verifierFlags(plain))
	if code, err := compileCached(ctx, tools, checked); !isRefusal(err) {
		return code, err
	}
	return compileCached(ctx, tools, plain)
}

// installMembers uses a temporary folder if there is no parent that it can write to.
func installMembers(parent string) (folder string, cleanUp func(), err error) {
	if parent != "" {
		if folder, err := members.Install(parent); err == nil {
			return absolute(folder), func() {}, nil
		}
	}
	if parent, err = os.MkdirTemp("", "hunt-members-"); err != nil {
		return "", nil, err
	}
	cleanUp = func() { _ = os.RemoveAll(parent) }
	if folder, err = members.Install(parent); err != nil {
		cleanUp()
	}
	return absolute(folder), cleanUp, err
}
