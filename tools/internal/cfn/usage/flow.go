package usage

import (
	"slices"
	"strings"

	"rules_hunt/tools/internal/engine/llvm"
)

// follow collects the uses of a pointer and of those derived from it in one function.
func (c *Code) follow(b *body, pointer llvm.Value) Use {
	// Inside a field or an inner array, a subscript says nothing of the pointer itself.
	const ofInterior = Read | Written | Terminated
	var all Use
	seen := map[llvm.Value]bool{}
	var visit func(v llvm.Value, counted Use)
	visit = func(v llvm.Value, counted Use) {
		if seen[v] {
			return
		}
		seen[v] = true
		for _, user := range b.users[v] {
			switch user.Opcode() {
			case llvm.Phi, llvm.Select:
				visit(user, counted)
			case llvm.GetElementPtr:
				if user.NumOperands() > 1 && !isZero(user.Operand(1)) {
					all |= Indexed & counted
				}
				if user.NumOperands() > 2 {
					all |= Structured & counted
					visit(user, ofInterior)
				} else {
					visit(user, counted&^Tested)
				}
			default:
				all |= c.useBy(b, user, v) & counted
			}
		}
	}
	visit(pointer, ^Use(0))
	return all
}

func isZero(v llvm.Value) bool { return v.Kind() == llvm.IntValue && v.Uint() == 0 }

func (c *Code) useBy(b *body, user, pointer llvm.Value) Use {
	switch user.Opcode() {
	case llvm.Load:
		if user.Type().Kind() == llvm.PointerType {
			return Read | Structured
		}
		if user.Type().Bits() == 8 && b.isComparedWithZero(user) {
			return Read | Terminated
		}
		return Read
	case llvm.Store:
		if user.Operand(1) == pointer {
			return Written
		}
		return Kept
	case llvm.AtomicRMW, llvm.CmpXchg:
		return Read | Written
	case llvm.ICmp:
		if (user.Operand(0).Kind() == llvm.NullValue || user.Operand(1).Kind() == llvm.NullValue) && !b.isAsserted(user) {
			return Tested
		}
	case llvm.Call, llvm.Invoke:
		if isRelease(user) && user.Operand(0) == pointer {
			return Freed
		}
		var use Use
		for i := range user.NumArguments() {
			if user.Operand(i) == pointer {
				use |= c.argument(c.resolve(user.Callee()), i)
			}
		}
		return use &^ Tested
	}
	return 0
}

// isRelease recognises a call through a pointer that has the type of free.
func isRelease(call llvm.Value) bool {
	return call.Callee().Opcode() == llvm.Load && call.NumArguments() == 1 && call.Type().Kind() == llvm.VoidType
}

func (b *body) isComparedWithZero(v llvm.Value) bool {
	return slices.ContainsFunc(b.users[v], func(user llvm.Value) bool {
		if user.Opcode() == llvm.SExt || user.Opcode() == llvm.ZExt {
			return b.isComparedWithZero(user)
		}
		const equal, unequal = 32, 33
		return user.Opcode() == llvm.ICmp && isZero(user.Operand(1)) && (user.IntPredicate() == equal || user.IntPredicate() == unequal)
	})
}

func (c *Code) argument(callee llvm.Value, index int) Use {
	if !isDefinedFunction(callee) {
		name, _, _ := strings.Cut(strings.TrimPrefix(callee.Name(), "llvm."), ".")
		if uses := libc[strings.TrimPrefix(name, "__isoc99_")]; index < len(uses) {
			return uses[index]
		}
		return 0
	}
	if params := slices.Collect(callee.Params()); index < len(params) {
		return c.param(callee, params[index])
	}
	return 0
}

// isAsserted says whether one outcome of a test goes straight to a call that never returns.
func (b *body) isAsserted(test llvm.Value) bool {
	return slices.ContainsFunc(b.users[test], func(user llvm.Value) bool {
		switch user.Opcode() {
		case llvm.Br:
			return isFatal(user.Successor(0)) || isFatal(user.Successor(1))
		case llvm.Xor, llvm.ZExt, llvm.SExt, llvm.ICmp: // as __builtin_expect leaves them
			return b.isAsserted(user)
		}
		return false
	})
}

func isFatal(block llvm.Block) bool {
	instructions := slices.Collect(block.Instructions())
	return instructions[len(instructions)-1].Opcode() == llvm.Unreachable
}

const (
	text   = Read | Indexed | Terminated
	source = Read | Indexed
	sink   = Written | Indexed
)

// libc gives the use of each argument of the functions that tell something about it.
var libc = byName(map[string][]Use{
	"free realloc reallocarray _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm":     {Freed},
	"strlen strchr strrchr strdup puts fputs getenv":              {text},
	"atoi atol atoll atof strtol strtoul strtoll strtoull strtod": {text},
	"strcmp strcasecmp strcoll strstr strspn strcspn strpbrk":     {text, text},
	"strtok strtok_r strcat":                                      {text | Written, text},
	"strcpy stpcpy strncpy strncat":                               {sink, text},
	"memcpy memmove":                                              {sink, source},
	"memcmp bcmp strncmp strncasecmp":                             {source, source},
	"memchr memrchr strnlen strndup fwrite":                       {source},
	"memset bzero explicit_bzero fread fgets":                     {sink},
	"read":          {0, sink},
	"write":         {0, source},
	"fopen fopen64": {text | Opened, text},
	"open open64 creat stat lstat access unlink remove opendir": {text | Opened},
	"printf vprintf":     {text | Format},
	"fprintf vfprintf":   {0, text | Format},
	"sprintf vsprintf":   {sink, text | Format},
	"snprintf vsnprintf": {sink, 0, text | Format},
	"sscanf vsscanf":     {text, text | Format},
})

func byName(table map[string][]Use) map[string][]Use {
	uses := map[string][]Use{}
	for names, arguments := range table {
		for _, name := range strings.Fields(names) {
			uses[name] = arguments
		}
	}
	return uses
}
