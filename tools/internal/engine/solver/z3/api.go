package z3

import (
	"cmp"
	"fmt"

	"github.com/ebitengine/purego"
)

// api holds the functions of Z3's C interface that are used.
type api struct {
	mkConfig            func() uintptr
	delConfig           func(config uintptr)
	mkContext           func(config uintptr) uintptr
	delContext          func(c uintptr)
	interrupt           func(c uintptr)
	setErrorHandler     func(c, handler uintptr)
	getErrorCode        func(c uintptr) int32
	getErrorMsg         func(c uintptr, code int32) string
	mkStringSymbol      func(c uintptr, name string) uintptr
	mkBVSort            func(c uintptr, width uint32) uintptr
	mkConst             func(c, symbol, sort uintptr) uintptr
	getNumeralUint      func(c, term uintptr, value *uint32) bool
	mkTactic            func(c uintptr, name string) uintptr
	tacticAndThen       func(c, first, second uintptr) uintptr
	tacticIncRef        func(c, tactic uintptr)
	tacticDecRef        func(c, tactic uintptr)
	mkParams            func(c uintptr) uintptr
	paramsIncRef        func(c, params uintptr)
	paramsDecRef        func(c, params uintptr)
	paramsSetUint       func(c, params, key uintptr, value uint32)
	paramsSetBool       func(c, params, key uintptr, value bool)
	mkSolverFromTactic  func(c, tactic uintptr) uintptr
	solverIncRef        func(c, solver uintptr)
	solverDecRef        func(c, solver uintptr)
	solverSetParams     func(c, solver, params uintptr)
	solverFromString    func(c, solver uintptr, script string)
	solverCheck         func(c, solver uintptr) int32
	solverGetModel      func(c, solver uintptr) uintptr
	solverGetStatistics func(c, solver uintptr) uintptr
	statsIncRef         func(c, stats uintptr)
	statsDecRef         func(c, stats uintptr)
	statsSize           func(c, stats uintptr) uint32
	statsGetKey         func(c, stats uintptr, index uint32) string
	statsGetUintValue   func(c, stats uintptr, index uint32) uint32
	modelIncRef         func(c, model uintptr)
	modelDecRef         func(c, model uintptr)
	modelEval           func(c, model, term uintptr, complete bool, value *uintptr) bool
}

func open(path string) (*api, error) {
	handle, err := purego.Dlopen(path, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		return nil, fmt.Errorf("cannot load Z3 (set HUNT_Z3 to libz3.so): %w", err)
	}
	z := new(api)
	return z, cmp.Or(
		bind(&z.mkConfig, handle, "Z3_mk_config"),
		bind(&z.delConfig, handle, "Z3_del_config"),
		bind(&z.mkContext, handle, "Z3_mk_context"),
		bind(&z.delContext, handle, "Z3_del_context"),
		bind(&z.interrupt, handle, "Z3_interrupt"),
		bind(&z.setErrorHandler, handle, "Z3_set_error_handler"),
		bind(&z.getErrorCode, handle, "Z3_get_error_code"),
		bind(&z.getErrorMsg, handle, "Z3_get_error_msg"),
		bind(&z.mkStringSymbol, handle, "Z3_mk_string_symbol"),
		bind(&z.mkBVSort, handle, "Z3_mk_bv_sort"),
		bind(&z.mkConst, handle, "Z3_mk_const"),
		bind(&z.getNumeralUint, handle, "Z3_get_numeral_uint"),
		bind(&z.mkTactic, handle, "Z3_mk_tactic"),
		bind(&z.tacticAndThen, handle, "Z3_tactic_and_then"),
		bind(&z.tacticIncRef, handle, "Z3_tactic_inc_ref"),
		bind(&z.tacticDecRef, handle, "Z3_tactic_dec_ref"),
		bind(&z.mkParams, handle, "Z3_mk_params"),
		bind(&z.paramsIncRef, handle, "Z3_params_inc_ref"),
		bind(&z.paramsDecRef, handle, "Z3_params_dec_ref"),
		bind(&z.paramsSetUint, handle, "Z3_params_set_uint"),
		bind(&z.paramsSetBool, handle, "Z3_params_set_bool"),
		bind(&z.mkSolverFromTactic, handle, "Z3_mk_solver_from_tactic"),
		bind(&z.solverIncRef, handle, "Z3_solver_inc_ref"),
		bind(&z.solverDecRef, handle, "Z3_solver_dec_ref"),
		bind(&z.solverSetParams, handle, "Z3_solver_set_params"),
		bind(&z.solverFromString, handle, "Z3_solver_from_string"),
		bind(&z.solverCheck, handle, "Z3_solver_check"),
		bind(&z.solverGetModel, handle, "Z3_solver_get_model"),
		bind(&z.solverGetStatistics, handle, "Z3_solver_get_statistics"),
		bind(&z.statsIncRef, handle, "Z3_stats_inc_ref"),
		bind(&z.statsDecRef, handle, "Z3_stats_dec_ref"),
		bind(&z.statsSize, handle, "Z3_stats_size"),
		bind(&z.statsGetKey, handle, "Z3_stats_get_key"),
		bind(&z.statsGetUintValue, handle, "Z3_stats_get_uint_value"),
		bind(&z.modelIncRef, handle, "Z3_model_inc_ref"),
		bind(&z.modelDecRef, handle, "Z3_model_dec_ref"),
		bind(&z.modelEval, handle, "Z3_model_eval"),
	)
}

func bind[F any](function *F, handle uintptr, name string) error {
	address, err := purego.Dlsym(handle, name)
	if err != nil {
		return fmt.Errorf("the Z3 library lacks %s: %w", name, err)
	}
	purego.RegisterFunc(function, address)
	return nil
}
