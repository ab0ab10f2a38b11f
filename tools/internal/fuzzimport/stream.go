package fuzzimport

import (
	"bytes"
	"fmt"

	"rules_hunt/tools/internal/ktest"
)

// inputName is the stream that the shim makes, and the file that it names in argv[1].
const inputName = "input"

// stream names the objects that hold the bytes and the length of a call's input. Calls count from 1.
func (p *Plan) stream(call int) (data, length string) {
	switch {
	case p.Channel == File:
		return "file.data:" + inputName, "file.len:" + inputName
	case p.Channel == Stdin:
		data = "stdin"
	case call > 1:
		data = fmt.Sprintf("%s.%d", inputName, call)
	default:
		data = inputName
	}
	return data, data + ktest.LengthSuffix
}

// Witness gives the driver the inputs, one for each call. None may be longer than inputBytes.
func (p *Plan) Witness(inputBytes int, inputs ...[]byte) *ktest.Test {
	witness := &ktest.Test{}
	add := func(name string, value ...byte) {
		witness.Objects = append(witness.Objects, ktest.Object{Name: name, Bytes: value})
	}
	switch p.Channel {
	case File:
		add("file.ok:"+inputName, 1, 0, 0, 0)
	case Argument:
		add("argument.given", 1)
		if p.MaxArgs > 0 && len(inputs) > 0 {
			witness.AddArguments(p.Arguments(inputs[0]), inputBytes)
		}
	}
	for i, input := range inputs {
		data, length := p.stream(i + 1)
		witness.AddStream(data, length, input, inputBytes)
		if next := i + 2; next <= len(inputs) {
			add(fmt.Sprintf("call.%d", next), 1)
		} else if p.Calls == 0 || next <= p.Calls {
			add(fmt.Sprintf("call.%d", next), 0)
		}
	}
	return witness
}

// Inputs returns the input of each call on a witness's path, as a fuzzer would store it.
func (p *Plan) Inputs(witness *ktest.Test) ([][]byte, error) {
	if arguments, explored := witness.Arguments(); explored && p.Channel != Stdin {
		return p.inputsBehind(arguments, witness)
	}
	var inputs [][]byte
	for call := 1; call == 1 || p.Channel != File && p.Channel != Stdin; call++ {
		input, found, err := witness.Stream(p.stream(call))
		if err != nil || !found {
			return inputs, err
		}
		inputs = append(inputs, input)
	}
	return inputs, nil
}

// Arguments is the command line that a fuzzer's input stands for. A NUL parts one argument from the next.
func (p *Plan) Arguments(input []byte) [][]byte {
	arguments := bytes.Split(input, []byte{0})
	return arguments[:min(len(arguments), max(p.MaxArgs, 1))]
}

// inputsBehind is Inputs for a path whose command line the engine chose.
func (p *Plan) inputsBehind(arguments [][]byte, witness *ktest.Test) ([][]byte, error) {
	if p.Channel == Argument && len(arguments) > 0 {
		return [][]byte{bytes.Join(arguments, []byte{0})}, nil
	}
	input, found, err := witness.Stream("file.data:argv[1]", "file.len:argv[1]")
	if err != nil || !found {
		return nil, err
	}
	return [][]byte{input}, nil
}
