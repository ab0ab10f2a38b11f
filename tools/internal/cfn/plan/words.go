package plan

import (
	"regexp"
	"slices"
	"strings"
)

// vocabulary is a set of words that programmers use for one idea.
type vocabulary []string

var (
	lengthWords   = vocabulary{"len", "length", "size", "sz", "count", "cnt", "n", "num", "nb", "nr", "bytes", "nbytes", "nmemb", "nitems", "nelem", "nelems", "argc", "used"}
	capacityWords = vocabulary{"cap", "capacity", "max", "alloc", "allocated", "avail", "room", "reserved"}
	positionWords = vocabulary{"pos", "position", "offset", "off", "cursor"}
	indexWords    = vocabulary{"i", "j", "k", "idx", "index", "head", "tail"}
	tallyWords    = vocabulary{"count", "num", "sentinel"}
	earlierWords  = vocabulary{"last", "prev", "previous", "old"}
	endWords      = vocabulary{"end", "last", "limit", "stop"}
	outputWords   = vocabulary{"out", "dest", "dst", "result"}
	pathWords     = vocabulary{"path", "filename", "fname", "filepath", "pathname"}
	createWords   = vocabulary{"new", "create", "open", "alloc", "make"}
	initWords     = vocabulary{"init", "initialize", "initialise", "setup", "starts"}
	destroyWords  = vocabulary{"free", "destroy", "delete", "close", "end", "release", "deinit", "uninit", "term", "fini", "cleanup", "dispose", "unref"}
)

var word = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)

// words splits snake_case and camelCase.
func words(name string) []string {
	all := word.FindAllString(name, -1)
	for i := range all {
		all[i] = strings.ToLower(all[i])
	}
	return all
}

// cut finds one of the words in a name, and gives the letters before and after it. A word of three
// letters or more may also end another, as in "buflen" and "gzclose".
func (v vocabulary) cut(name string) (before, after string, found bool) {
	all := words(name)
	for i, w := range all {
		for _, known := range v {
			if stem, ends := strings.CutSuffix(w, known); w == known || ends && mayEndAnother(known) {
				return strings.Join(all[:i], "") + stem, strings.Join(all[i+1:], ""), true
			}
		}
	}
	return "", "", false
}

func mayEndAnother(known string) bool {
	return slices.Contains([]string{"len", "length", "size", "sz", "cnt", "free", "close", "open", "init", "new"}, known)
}

func (v vocabulary) in(name string) bool {
	_, _, found := v.cut(name)
	return found
}

var sizeWords = slices.Concat(lengthWords, capacityWords)

// subject is what is left of a name without the words, such as "src" of "max_src_len".
func (v vocabulary) subject(name string) string {
	rest := ""
	for _, w := range words(name) {
		if before, _, found := v.cut(w); found {
			w = before
		}
		rest += w
	}
	return rest
}

// isAbout says whether a number's subject names the pointer, as "dict" names "dictionary" and "item" names "items".
func isAbout(subject, pointer string) bool {
	name := strings.Join(words(pointer), "")
	return subject != "" && name != "" && (strings.HasPrefix(name, subject) || strings.HasSuffix(name, subject) || subject == name+"s")
}
