package main

import "github.com/spf13/pflag"

func defineCheck(flags *pflag.FlagSet) action {
	var dialect string
	defineDialect(flags, &dialect)
	return func(operands []string) (int, error) {
		p, err := newProgram(operands)
		if err != nil {
			return 0, err
		}
		if err := checkDialect(dialect); err != nil {
			return 0, err
		}
		if p.language != languageOsprey {
			return 0, usageError("check takes an Osprey program, and %s is not one", p.name)
		}
		_, err = p.checkOsprey(dialect)
		return exitClean, err
	}
}
