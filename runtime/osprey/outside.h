// The network and processes. A hunt takes what they do from symbolic objects,
// and a replay from the witness. Nothing ever opens a connection or starts a
// process, so a native run refuses them.
#ifndef OSPREY_OUTSIDE_H
#define OSPREY_OUTSIDE_H

#include "control.h"
#include "unread.h"

#ifdef OSP_HUNTING
#define ONLY_IN_A_HUNT(builtin) (void)(builtin)
#else
#define ONLY_IN_A_HUNT(builtin) osp_unsupported(builtin)
#endif

// Osprey's codes for failures.
#define CODE(number) ((osp_value)(number))
#define BAD_HANDLE CODE(-1)

// PREFIX, a number and a dot, such as "http.0.". It counts `made` up.
osp_value osp_next_prefix(osp_value prefix, uint64_t *made);

// The object PREFIX + FIELD: a truth, on which it forks, or a number from `low` to `high`.
int osp_happens(osp_value prefix, osp_value field);
osp_value osp_any_between(osp_value prefix, osp_value field, int low, int high);

// A choice of timing, which is no input of its own.
int osp_happens_now(void);

// Calls a closure under the handlers that were installed where it was handed over.
typedef struct {
  osp_value closure;
  osp_scope *handlers;
} osp_callback;
osp_value osp_call_back(const osp_callback *callback, const osp_value *arguments, int count);

// Has osp_wait run `job` once.
void osp_at_next_wait(void (*job)(osp_value subject), osp_value subject);

// The program waits for something, and what runs beside it gets its turn.
void osp_wait(void);

// How many servers listen or have failed to, and how often the program has called httpListen.
extern uint64_t osp_listeners, osp_listen_calls;

// The prefix of the objects of the request that is being served, or 0.
extern osp_value osp_serving;

// What a server of the program's own answers, or NULL if none listens at that URL.
// The fields of a record are in the order of their names.
typedef struct {
  osp_value content_type, headers, is_complete, partial_body, status, stream_fd;
} osp_http_response;
typedef struct {
  osp_value method, path, headers, body;
} osp_http_request;
const osp_http_response *osp_ask_own_server(osp_value url, osp_http_request request);

#endif
