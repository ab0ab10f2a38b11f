// The Osprey runtime, as lowered code sees it.
//
// Every value is one 64-bit word, and every function here takes and returns
// words (LLVM `i64`) unless its declaration says otherwise. Builtin `fooBar` is
// `osp_foo_bar`; one that yields Unit returns 0.
//
//   int     the number             float   its IEEE 754 bits
//   bool    0 or 1                 Unit    0
//   Ptr     the C pointer          Map     the address of an opaque table
//   string  the address of an osp_string
//   List    the address of an osp_list; a GpuBuffer is a List
//   Result  the address of an osp_result
//   union   the address of the words {tag, field, ...}, tags counting from 0
//
// The same source is built in three modes: OSP_SYMBOLIC (bitcode for an
// engine), OSP_REPLAY (native, fed from a witness) and native.
#ifndef OSPREY_H
#define OSPREY_H

#include <stdint.h>

#include "../libc/include/hunt.h"

typedef uint64_t osp_value;

// A literal is the constant {0, length, bytes}, with a NUL after its bytes.
// Strings made at run time have other kinds, and only the runtime reads them.
typedef struct {
  uint64_t kind;
  uint64_t length;
  const uint8_t *bytes;
} osp_string;

// Lowered code may read `length` and `items`; the length is never symbolic.
// A constant list is {length, items, NULL}.
typedef struct {
  uint64_t length;
  osp_value *items;
  struct osp_list_store *store;
} osp_list;

enum { OSP_SUCCESS = 0, OSP_ERROR = 1 };

// The Error payload of every builtin here is a string.
typedef struct {
  uint64_t tag;
  osp_value payload;
} osp_result;

// A Result whose `failed` may be symbolic, so that making it costs no fork.
typedef struct {
  uint64_t failed;
  osp_value value;
  osp_value error;
} osp_attempt;

// How a hunt may treat text from outside the program. With none of these it is
// bytes from the start, and follows the streams of a seed.
enum {
  OSP_SOLVES_VALUES = 1,    // see unread.h
  OSP_MAY_OUTGROW = 2,      // the user gave no bound, so a value's text may be longer than it
  OSP_JSON_MAY_BE_OPEN = 4, // C never gets a Json value, so one need not be built whole
  OSP_HAS_ONE_FIBER = 8,    // nothing runs beside a request's handler
};

// The bounds of a hunt: the requests that a server gets, and the parts and the
// nesting of JSON and of directories.
void osp_set_bounds(uint64_t requests, uint64_t items, uint64_t depth, uint64_t freedoms);

// Lowered code sets this with whatever a later request could see the effect of.
extern osp_value osp_state_changed;

// Memory. Blocks are zeroed and never freed by hand. A native run collects
// those that no stack word, global or other block points to or into, so keep
// values out of malloc's memory.
osp_value osp_alloc(uint64_t bytes);
osp_value osp_success(osp_value payload);
osp_value osp_error(osp_value payload);

// Fatal paths; see also hunt_fail. osp_fatal prints, then aborts in a hunt and
// exits with status 1 natively. osp_unsupported ends the path as unmodelled.
_Noreturn void osp_fatal(const char *message);
_Noreturn void osp_unsupported(const char *name);

// Forks until `value`, known to lie in [0, count), is a constant.
osp_value osp_concrete(osp_value value, uint64_t count);

// Formatting and joining never fork: the bytes are made when first inspected.
osp_value osp_int_to_string(osp_value number);
osp_value osp_float_to_string(osp_value number);
osp_value osp_bool_to_string(osp_value truth);
osp_value osp_string_concat(osp_value left, osp_value right);
osp_value osp_string_quote(osp_value text); // as a literal, in double quotes
osp_value osp_print(osp_value text);
osp_value osp_print_exact(osp_value text);
osp_value osp_input(void);

// Strings. osp_string_compare orders by bytes and gives -1, 0 or 1.
osp_value osp_string_equals(osp_value left, osp_value right);
osp_value osp_string_compare(osp_value left, osp_value right);
osp_value osp_string_length(osp_value text);
osp_value osp_string_is_empty(osp_value text);
osp_value osp_byte_length(osp_value text);
osp_value osp_contains(osp_value text, osp_value needle);
osp_value osp_starts_with(osp_value text, osp_value prefix);
osp_value osp_ends_with(osp_value text, osp_value suffix);
osp_value osp_index_of(osp_value text, osp_value needle);
osp_value osp_byte_at(osp_value text, osp_value index);
osp_value osp_string_index(osp_value text, osp_value index);
osp_value osp_code_point_at(osp_value text, osp_value index);
osp_value osp_code_point_width(osp_value code_point);
osp_value osp_from_code_point(osp_value code_point);
osp_value osp_substring(osp_value text, osp_value start, osp_value end);
osp_value osp_take(osp_value text, osp_value count);
osp_value osp_drop(osp_value text, osp_value count);
osp_value osp_split(osp_value text, osp_value separator);
osp_value osp_join(osp_value parts, osp_value separator);
osp_value osp_lines(osp_value text);
osp_value osp_words(osp_value text);
osp_value osp_to_upper_case(osp_value text);
osp_value osp_to_lower_case(osp_value text);
osp_value osp_trim(osp_value text);
osp_value osp_trim_start(osp_value text);
osp_value osp_trim_end(osp_value text);
osp_value osp_replace(osp_value text, osp_value needle, osp_value replacement);
osp_value osp_repeat(osp_value text, osp_value count);
osp_value osp_reverse(osp_value text);
osp_value osp_pad_start(osp_value text, osp_value length, osp_value fill);
osp_value osp_pad_end(osp_value text, osp_value length, osp_value fill);
osp_value osp_parse_int(osp_value text);
osp_value osp_parse_float(osp_value text);
osp_value osp_try_int(osp_value text); // parseInt, as an osp_attempt
osp_value osp_try_float(osp_value text);

// Lists. osp_list_new gives `length` zeroed items for the caller to fill.
// osp_list_at needs an index in range, and forks on a symbolic one. The _scalar
// forms do not fork, and serve only items that are not addresses.
osp_value osp_list_empty(void);
osp_value osp_list_new(uint64_t length);
osp_value osp_list_length(osp_value list);
osp_value osp_list_is_empty(osp_value list);
osp_value osp_list_at(osp_value list, osp_value index);
osp_value osp_list_at_scalar(osp_value list, osp_value index);
osp_value osp_list_get(osp_value list, osp_value index);
osp_value osp_list_get_scalar(osp_value list, osp_value index);
osp_value osp_list_drop(osp_value list, uint64_t count);
osp_value osp_list_append(osp_value list, osp_value item);
osp_value osp_list_prepend(osp_value list, osp_value item);
osp_value osp_list_concat(osp_value left, osp_value right);
osp_value osp_list_reverse(osp_value list);
osp_value osp_list_sort(osp_value ints);
osp_value osp_list_sort_strings(osp_value strings);

// GPU buffers.
osp_value osp_from_gpu(osp_value buffer);
osp_value osp_gpu_get(osp_value buffer, osp_value index);
osp_value osp_gpu_iota(osp_value length);
osp_value osp_gpu_device(void);

// Maps, keyed by string.
osp_value osp_map_empty(void);
osp_value osp_map_length(osp_value map);
osp_value osp_map_is_empty(osp_value map);
osp_value osp_map_get(osp_value map, osp_value key);
osp_value osp_map_contains(osp_value map, osp_value key);
osp_value osp_map_set(osp_value map, osp_value key, osp_value item);
osp_value osp_map_remove(osp_value map, osp_value key);
osp_value osp_map_merge(osp_value left, osp_value right);
osp_value osp_map_keys(osp_value map);
osp_value osp_map_values(osp_value map);

// Total arithmetic on 64-bit ints and on floats.
osp_value osp_wrap_add(osp_value a, osp_value b);
osp_value osp_wrap_sub(osp_value a, osp_value b);
osp_value osp_wrap_mul(osp_value a, osp_value b);
osp_value osp_sat_add(osp_value a, osp_value b);
osp_value osp_sat_sub(osp_value a, osp_value b);
osp_value osp_sat_mul(osp_value a, osp_value b);
osp_value osp_bit_and(osp_value a, osp_value b);
osp_value osp_bit_or(osp_value a, osp_value b);
osp_value osp_bit_xor(osp_value a, osp_value b);
osp_value osp_bit_not(osp_value a);
osp_value osp_shift_left(osp_value a, osp_value count);
osp_value osp_shift_right(osp_value a, osp_value count);
osp_value osp_shift_right_logical(osp_value a, osp_value count);
osp_value osp_to_float(osp_value number);
osp_value osp_float_to_int(osp_value number);
osp_value osp_float_bits(osp_value number);
osp_value osp_float_from_bits(osp_value bits);

// A sized number is held as the int or float of the same value.
osp_value osp_round_float32(osp_value number);
osp_value osp_round_float16(osp_value number);
osp_value osp_int_to_float32(osp_value number);
osp_value osp_float32_bits(osp_value number);
osp_value osp_float16_bits(osp_value number);
osp_value osp_float32_from_bits(osp_value bits);
osp_value osp_float16_from_bits(osp_value bits);
osp_value osp_float32_to_string(osp_value number);
osp_value osp_float16_to_string(osp_value number);

// X(builtin, C function): declares osp_sqrt(x), osp_pow(x, y) and so on.
// clang-format off
#define OSP_UNARY_MATH(X)                                                      \
  X(sqrt, sqrt) X(exp, exp) X(ln, log) X(log2, log2) X(log10, log10)           \
  X(log1p, log1p) X(expm1, expm1) X(sin, sin) X(cos, cos) X(tan, tan)          \
  X(asin, asin) X(acos, acos) X(atan, atan) X(sinh, sinh) X(cosh, cosh)        \
  X(tanh, tanh) X(asinh, asinh) X(acosh, acosh) X(atanh, atanh) X(erf, erf)    \
  X(erfc, erfc) X(floor, floor) X(ceil, ceil) X(trunc, trunc) X(round, rint)
#define OSP_BINARY_MATH(X)                                                     \
  X(pow, pow) X(atan2, atan2) X(hypot, hypot) X(fmod, fmod)                    \
  X(copysign, copysign)
// clang-format on
#define OSP_DECLARE_UNARY(name, c) osp_value osp_##name(osp_value x);
#define OSP_DECLARE_BINARY(name, c) osp_value osp_##name(osp_value x, osp_value y);
OSP_UNARY_MATH(OSP_DECLARE_UNARY)
OSP_BINARY_MATH(OSP_DECLARE_BINARY)

// Files, entropy and time. osp_sleep waits only in a native run.
osp_value osp_read_file(osp_value path);
osp_value osp_write_file(osp_value path, osp_value content);
osp_value osp_read_file_bytes(osp_value path, osp_value offset, osp_value count);
osp_value osp_file_size(osp_value path);
osp_value osp_list_dir(osp_value path);
osp_value osp_kind_of(osp_value path);
osp_value osp_make_dir(osp_value path);
osp_value osp_random(void);
osp_value osp_random_below(osp_value bound);
osp_value osp_sleep(osp_value millis);

// JSON by handle. jsonParse is osp_json_parse in the 0.16 dialect, and
// osp_json_parse_strict (RFC 8259, with reasons) in the current one.
osp_value osp_json_parse(osp_value text);
osp_value osp_json_parse_strict(osp_value text);
osp_value osp_json_get(osp_value document, osp_value path);
osp_value osp_json_length(osp_value document, osp_value path);
osp_value osp_json_free(osp_value document);

// JSON as values of the unions
//   Json = JsonNull | JsonBool(bool) | JsonInt(int) | JsonFloat(float)
//        | JsonString(string) | JsonArray(List<Json>) | JsonObject(List<JsonMember>)
//   JsonMember = JsonMember(string, Json)
// where every variant, JsonNull and JsonMember too, is a block with a tag.
osp_value osp_json_decode(osp_value text);
osp_value osp_json_encode(osp_value json);
osp_value osp_json_quote(osp_value text);
osp_value osp_json_field(osp_value json, osp_value name);
osp_value osp_json_index(osp_value json, osp_value index);
osp_value osp_json_text(osp_value json);
osp_value osp_json_int(osp_value json);
osp_value osp_json_float(osp_value json);
osp_value osp_json_bool(osp_value json);
// Whether the value has the tag. If it is undecided, nothing else is chosen.
osp_value osp_json_is(osp_value json, osp_value tag);

// The terminal.
osp_value osp_term_read_key(void);
osp_value osp_term_raw_mode(osp_value enabled);
osp_value osp_term_cols(void);
osp_value osp_term_rows(void);
osp_value osp_term_clear(void);
osp_value osp_term_move_cursor(osp_value row, osp_value column);
osp_value osp_term_hide_cursor(void);
osp_value osp_term_show_cursor(void);

// Tests. `test` is `if (osp_test_begin(name)) { body; osp_test_end(name); }`.
// osp_test_assert takes 0 as the label of an `expect`, and the two sides as
// strings. A failure is a TAP line natively and an `expect` finding in a hunt.
// A program that uses any of these returns osp_test_finalize() from main.
osp_value osp_test_begin(osp_value name);
osp_value osp_test_end(osp_value name);
osp_value osp_test_assert(osp_value label, osp_value holds, osp_value expected, osp_value actual);
osp_value osp_test_fail(osp_value reason);
osp_value osp_test_skip(osp_value reason);
osp_value osp_test_finalize(void);

// Strings across `extern`: a `char *` that stays valid, and a copy of one.
// NULL reads as the empty string.
osp_value osp_string_to_c(osp_value text);
osp_value osp_string_from_c(osp_value pointer);

// Programs declare these with `extern` themselves.
void *osprey_ffi_cell(void);
void *osprey_ffi_deref(void *cell);
int64_t osprey_ffi_free(void *cell);
void *osprey_ffi_null(void);
void *osprey_ffi_transient(void);
int64_t osprey_ffi_is_null(void *pointer);

// The network and processes: modelled in a hunt and its replay, unsupported natively.
osp_value osp_http_create_client(osp_value base_url, osp_value timeout);
osp_value osp_http_close_client(osp_value client);
osp_value osp_http_get(osp_value client, osp_value path, osp_value headers);
osp_value osp_http_delete(osp_value client, osp_value path, osp_value headers);
osp_value osp_http_post(osp_value client, osp_value path, osp_value body, osp_value headers);
osp_value osp_http_put(osp_value client, osp_value path, osp_value body, osp_value headers);
osp_value osp_http_get_response(osp_value client, osp_value path, osp_value headers);
osp_value osp_http_post_response(osp_value client, osp_value path, osp_value body,
                                 osp_value headers);
osp_value osp_http_response_status(osp_value response);
osp_value osp_http_response_body(osp_value response);
osp_value osp_http_response_header(osp_value response, osp_value name);
osp_value osp_http_response_free(osp_value response);
osp_value osp_http_create_server(osp_value port, osp_value address);
osp_value osp_http_listen(osp_value server, osp_value handler);
osp_value osp_http_stop_server(osp_value server);
osp_value osp_http_keep_alive(osp_value server);
osp_value osp_http_client_gone(void);
osp_value osp_websocket_create_server(osp_value port, osp_value address, osp_value path);
osp_value osp_websocket_server_listen(osp_value server);
osp_value osp_websocket_server_broadcast(osp_value server, osp_value message);
osp_value osp_websocket_keep_alive(void);
osp_value osp_websocket_connect(osp_value url);
osp_value osp_websocket_send(osp_value socket, osp_value message);
osp_value osp_websocket_close(osp_value socket);
osp_value osp_spawn_process(osp_value command, osp_value callback);
osp_value osp_await_process(osp_value process);
osp_value osp_cleanup_process(osp_value process);

// For the scheduler: a fiber is about to sleep, and no fiber can ever run again.
// Either may end a program that has a server listening.
void osp_before_sleep(void);
void osp_before_deadlock(void);

// Arguments of a hunted function. `name` is an Osprey string: build a field's
// with osp_string_concat and an item's, "xs[2]", with osp_sym_item_name. Names
// are unique on a path, because replay finds objects by name.
//
//   osp_sym_int, osp_sym_float  the 8-byte object NAME
//   osp_sym_bool                the 4-byte object NAME; does not fork
//   osp_sym_choice              the 4-byte object NAME; forks, and gives a
//                               constant in [0, count)
//   osp_sym_string              the stream NAME; none of its bytes is NUL
osp_value osp_sym_int(osp_value name);
osp_value osp_sym_float(osp_value name);
osp_value osp_sym_bool(osp_value name);
osp_value osp_sym_choice(osp_value name, uint64_t count);
osp_value osp_sym_string(osp_value name);
osp_value osp_sym_item_name(osp_value name, uint64_t index);

// osp_map_set for building an argument: drops the paths on which `key` repeats
// an earlier one, since a shorter map covers them.
osp_value osp_sym_map_add(osp_value map, osp_value key, osp_value item);

// A precondition. A hunt drops the paths on which it is false; a native run
// ends there with a message.
osp_value osp_assume(osp_value condition);

#endif
