package pipeline

import (
	"rules_hunt/tools/internal/irtext"
)

// privateAllocator is the name under which the libc model asks for memory of its own. It becomes
// memalign only once the wrapping is done, so that no allocation policy sees those blocks.
const privateAllocator = "hunt_private_memalign"

// bindModel supplies what the libc model cannot say in C.
func bindModel(module *irtext.Module) {
	if private := module.Lookup(privateAllocator); private != nil {
		module.Declare("declare ptr @memalign(i64, i64)")
		module.Replace(private, "memalign")
	}
}
