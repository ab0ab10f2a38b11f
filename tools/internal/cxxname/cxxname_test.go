package cxxname

import "testing"

func TestShort(t *testing.T) {
	for symbol, want := range map[string]string{
		"main":                            "main",
		"Box<int>.get":                    "Box<int>.get",
		"_ZN4shop5ShelfIiE4takeEi":        "shop::Shelf::take",
		"_ZNKR4shop5Shelf4sizeEv":         "shop::Shelf::size",
		"_Z4mostIiET_S0_S0_":              "most",
		"_Z4wrapIiENSt3__16vectorIT_EEv":  "wrap",
		"_ZN12_GLOBAL__N_15parseEPKc":     "parse",
		"_ZN4shop4nameB5cxx11Ev":          "shop::name",
		"_ZN4shop5ShelfD2Ev":              "shop::Shelf::~Shelf",
		"_ZN4shop5ShelflsEi":              "shop::Shelf::operator<<",
		"_ZNK4shop5ShelfptEv":             "shop::Shelf::operator->",
		"_ZNK4shop5ShelfcvbEv":            "shop::Shelf::operator bool",
		"_ZZ4sortiENK3$_0clEii":           "sort::{lambda}::operator()",
		"_ZZ4sortiENKUliE_clEi":           "sort::{lambda}::operator()",
		"_ZNSt3__16vectorIiE9push_backEi": "std::vector::push_back",
		"_ZN4shop5countE":                 "shop::count",
	} {
		if got := Short(symbol); got != want {
			t.Errorf("%s is %q, want %q", symbol, got, want)
		}
	}
}

func TestType(t *testing.T) {
	for mangled, want := range map[string]string{
		"PKc": "char const*", "St12out_of_range": "std::out_of_range", "?": "?",
		"NSt3__112basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEEE": "std::string",
	} {
		if got := Type(mangled); got != want {
			t.Errorf("%s is %q, want %q", mangled, got, want)
		}
	}
}
