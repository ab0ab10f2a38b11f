package main

import (
	"context"

	"rules_hunt/tools/internal/pipeline"
)

// cxxStep builds the C++ library into the folder Out.
type cxxStep struct{ Out string }

func (s *cxxStep) run(ctx context.Context, env environment) error {
	return pipeline.BuildCxxLibrary(ctx, env.tools, s.Out)
}
