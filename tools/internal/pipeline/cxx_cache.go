package pipeline

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/toolchain"
)

// cxxFiles returns the paths of files in one part of the C++ library. Unless the toolchain has a
// built one, the part is built into the user's cache folder when it is first needed.
func cxxFiles(ctx context.Context, tools toolchain.Toolchain, part cxxPart, names []string) ([]string, error) {
	folder := filepath.Join(tools.Cxx, string(part))
	if tools.Cxx == "" {
		var err error
		if folder, err = cachedCxxPart(ctx, tools, part); err != nil {
			return nil, err
		}
	}
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(folder, name)
	}
	return paths, nil
}

func cachedCxxPart(ctx context.Context, tools toolchain.Toolchain, part cxxPart) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("nowhere to keep the built C++ library: %w", err)
	}
	recipe, err := cxxRecipe(tools)
	if err != nil {
		return "", fmt.Errorf("the LLVM toolchain lacks the C++ library's sources: %w", err)
	}
	library := filepath.Join(cache, "rules_hunt", "libc++", recipe)
	bitcode, wanted := filepath.Join(library, string(bitcodePart)), filepath.Join(library, string(part))
	if err := fillOnce(bitcode, func(out string) error { return buildCxxBitcode(ctx, tools, out) }); err != nil {
		return "", err
	}
	for _, sanitizer := range cxxSanitizers {
		if part == objectsPart(sanitizer) {
			return wanted, fillOnce(wanted, func(out string) error { return buildCxxObjects(ctx, tools, sanitizer, bitcode, out) })
		}
	}
	return wanted, nil
}

// cxxRecipe hashes what the built library depends on. The pinned sources count by their version,
// which is in __config, and the toolchain's place does not count.
func cxxRecipe(tools toolchain.Toolchain) (string, error) {
	config, err := os.ReadFile(tools.LibrarySource("libcxx/include/__config"))
	if err != nil {
		return "", err
	}
	parts := []string{string(config), strings.Join(slices.Concat(cxxPasses, cxxLibraryFlags, objectFlags), " ")}
	for _, folder := range []string{"site", "src"} {
		tree := os.DirFS(tools.CxxPort(folder))
		entries, err := fs.ReadDir(tree, ".")
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			text, err := fs.ReadFile(tree, entry.Name())
			if err != nil {
				return "", err
			}
			parts = append(parts, entry.Name(), string(text))
		}
	}
	return digest(parts...), nil
}
