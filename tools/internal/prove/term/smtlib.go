package term

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

func number(n *big.Int) string {
	if n.Sign() < 0 {
		return "(- " + new(big.Int).Neg(n).String() + ")"
	}
	return n.String()
}

// reference names a term that has been defined.
func (x *Term) reference() string {
	if x.IsConst() {
		return number(x.Const)
	}
	return "t" + strconv.Itoa(x.id)
}

func (x *Term) sort() string {
	if x.Op >= True {
		return "Bool"
	}
	return "Int"
}

func (x *Term) isFree() bool { return x.Op == Unknown || x.Op == Flag }

func (x *Term) declaration() string {
	return fmt.Sprintf("(declare-fun %s (%s) %s)\n", x.Name, strings.Repeat("Int ", len(x.Args)), x.sort())
}

func (x *Term) definition() string {
	return fmt.Sprintf("(define-fun %s () %s %s)\n", x.reference(), x.sort(), x.body())
}

func (x *Term) body() string {
	args := make([]string, len(x.Args))
	for i, arg := range x.Args {
		args[i] = arg.reference()
	}
	call := func(function string, more ...string) string {
		if args = append(args, more...); len(args) == 0 {
			return function
		}
		return "(" + function + " " + strings.Join(args, " ") + ")"
	}
	switch x.Op {
	case Sum:
		for i, factor := range x.Factors {
			args[i] = "(* " + number(factor) + " " + args[i] + ")"
		}
		return call("+", number(x.Const))
	case Unknown, Flag:
		return call(x.Name)
	case Quotient:
		return call("div", number(x.Const))
	case Wrapped:
		return x.wrapping(args[0])
	case Negative:
		return call("<=", "0")
	case Zero:
		return call("=", "0")
	default:
		return call(map[Op]string{Choice: "ite", True: "true", Negation: "not", Conjunction: "and"}[x.Op])
	}
}

// wrapping spells out the cases where they are few, since Z3 is slow at remainders.
func (x *Term) wrapping(arg string) string {
	first, last := floor(minus(x.Args[0].Low, x.Low), x.Const), floor(minus(x.Args[0].High, x.Low), x.Const)
	if minus(last, first).Cmp(big.NewInt(4)) > 0 {
		return fmt.Sprintf("(+ %s (mod (- %s %[1]s) %[3]s))", number(x.Low), arg, number(x.Const))
	}
	shifted := func(turns *big.Int) string { return fmt.Sprintf("(- %s %s)", arg, number(times(turns, x.Const))) }
	text := shifted(last)
	for turns := minus(last, one); turns.Cmp(first) >= 0; turns = minus(turns, one) {
		text = fmt.Sprintf("(ite (<= %s %s) %[1]s %[3]s)", shifted(turns), number(x.High), text)
	}
	return text
}
