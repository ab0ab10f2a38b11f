package witness

import (
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/ktest"
)

const (
	variableSet   = "env.set:"
	variableValue = "env:"
)

// unlikelyAnswers start the names of the objects in which zero says that nothing unusual happened.
// runtime/libc/shared/answers.h describes them.
var unlikelyAnswers = []string{"io:", "file.refused:", "file.dir:", "file.room:", "file.eio:", "file.stat:", variableSet}

func isUnlikelyAnswer(name string) bool {
	return slices.ContainsFunc(unlikelyAnswers, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// isText says whether an object is an argument or a variable's value, which ends at its first NUL.
func isText(name string) bool {
	return strings.HasPrefix(name, variableValue) || strings.HasPrefix(name, ktest.ArgumentPrefix) && name != ktest.ArgumentCount
}

// saysNothing is true of a likely answer, and of an argument past the last.
func saysNothing(object ktest.Object, arguments int) bool {
	if isUnlikelyAnswer(object.Name) || object.Name == ktest.ArgumentCount {
		return isZero(object.Bytes)
	}
	number, isArgument := strings.CutPrefix(object.Name, ktest.ArgumentPrefix)
	place, _ := strconv.Atoi(number)
	return isArgument && place > arguments
}

func isZero(bytes []byte) bool {
	return !slices.ContainsFunc(bytes, func(b byte) bool { return b != 0 })
}
