// Package runtimetest holds the tests of the C code in runtime/. Natively, they compare the libc
// model with the host's libc and exercise the Osprey runtime. Under each engine, they prove that
// the runtime's branch-free formulas agree with plain C for every short input.
package runtimetest
