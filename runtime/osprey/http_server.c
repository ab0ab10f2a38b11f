// The HTTP server. Request N is request.N.method and the streams request.N.path, .headers and .body.
#include <stdlib.h>

#include "outside.h"

// What Osprey's listener reads of a request line.
enum { LONGEST_METHOD = 15, LONGEST_PATH = 255 };

typedef struct {
  osp_value port;
  osp_callback handler;
  int is_listening;
  uint64_t served;
} server;

static osp_handles servers;

osp_value osp_http_create_server(osp_value port, osp_value address) {
  (void)address;
  ONLY_IN_A_HUNT("httpCreateServer");
  if (!forked(between(port, 1, UINT16_MAX))) {
    return CODE(-1);
  }
  server *made = NEW(server, 1);
  made->port = port;
  return osp_handle_open(&servers, WORD(made));
}

static server *find_server(osp_value handle) {
  const osp_value *slot = osp_handle_slot(&servers, handle);
  return slot != NULL ? AS(server, *slot) : NULL;
}

// A word that ends at a NUL. It is no stream, since the bound on inputs does not apply to it.
static osp_value any_method(osp_value name) {
#ifdef OSP_HUNTING
  uint8_t *bytes = hunt_private(LONGEST_METHOD);
  klee_make_symbolic(bytes, LONGEST_METHOD, osp_terminated(name));
  uint64_t is_word = bytes[0] != 0;
  for (uint64_t i = 0; i < LONGEST_METHOD; i++) {
    is_word &= is_space(bytes[i]) ^ 1;
  }
  klee_assume(is_word);
  osp_value method = osp_scanned(bytes, LONGEST_METHOD, LONGEST_METHOD, 0);
  const osp_value common[] = {LITERAL("GET"), LITERAL("POST"), LITERAL("PUT"), LITERAL("DELETE"),
                              LITERAL("PATCH")};
  for (size_t i = 0; i < sizeof common / sizeof *common; i++) {
    prefer(bytes, osp_string_equals(method, common[i]));
  }
  return method;
#else
  return osp_sym_string(name); // which refuses
#endif
}

static osp_http_request any_request(osp_value prefix) {
  uint64_t bound = OSP_INPUT_BYTES, path_bound = least(bound + (bound == 0), LONGEST_PATH);
  osp_http_request request = {.method = any_method(JOIN(prefix, LITERAL("method")))};
  request.path = osp_outside_text(JOIN(prefix, LITERAL("path")), path_bound,
                                  OSP_NO_SPACE | OSP_NOT_EMPTY | OSP_URL_PATH);
  request.headers = osp_outside_text(JOIN(prefix, LITERAL("headers")), bound, OSP_HEADER_LINES);
  request.body = osp_outside_text(JOIN(prefix, LITERAL("body")), bound, 0);
  return request;
}

static osp_value answer(const server *listener, osp_http_request request) {
  const osp_value arguments[] = {request.method, request.path, request.headers, request.body};
  return osp_call_back(&listener->handler, arguments, 4);
}

static int may_get_more(const server *listener) {
  return listener->is_listening && (follows_a_witness() || listener->served < osp_bounds.requests);
}

static osp_value serve(osp_value subject);

// After a request that changed nothing, all that can follow is explored on the
// path that went without it.
static osp_value after_request(osp_value response, osp_value subject, osp_value documents_before) {
  (void)response;
  osp_serving = 0;
  if (!osp_state_changed && osp_documents_digest == documents_before &&
      (osp_bounds.freedoms & OSP_HAS_ONE_FIBER) && !follows_a_witness()) {
    _Exit(0);
  }
  return serve(subject);
}

static osp_value serve(osp_value subject) {
  static uint64_t requests;
  server *listener = AS(server, subject);
  if (!may_get_more(listener) || !osp_happens_now()) {
    osp_state_changed = 1; // this may be inside another server's request
    return 0;
  }
  listener->served++;
  osp_serving = osp_next_prefix(LITERAL("request."), &requests);
  osp_state_changed = 0;
  osp_value documents = osp_documents_digest;
  return osp_then(answer(listener, any_request(osp_serving)), after_request, subject, documents);
}

static void serve_late(osp_value subject) { serve(subject); }

static osp_value after_listening(osp_value ignored, osp_value subject, osp_value unused) {
  (void)ignored, (void)unused;
  if (AS(server, subject)->served == 0) {
    osp_at_next_wait(serve_late, subject);
  }
  return 0;
}

osp_value osp_http_listen(osp_value handle, osp_value handler) {
  ONLY_IN_A_HUNT("httpListen");
  server *listener = find_server(handle);
  if (listener == NULL || listener->is_listening) {
    return listener == NULL ? BAD_HANDLE : CODE(-7);
  }
  osp_listeners++;
  if (osp_happens(osp_next_prefix(LITERAL("model.listen."), &osp_listen_calls), LITERAL("fails"))) {
    return CODE(-4);
  }
  ASSUMED("requests", "requests come one at a time, and all either as the server starts to listen "
                      "or at the program's next wait");
  listener->handler = (osp_callback){handler, osp_handlers};
  listener->is_listening = 1;
  return osp_then(serve(WORD(listener)), after_listening, WORD(listener), 0);
}

osp_value osp_http_stop_server(osp_value handle) {
  ONLY_IN_A_HUNT("httpStopServer");
  osp_wait();
  osp_value *slot = osp_handle_slot(&servers, handle);
  if (slot == NULL) {
    return pick((int64_t)handle > 0, 0, BAD_HANDLE);
  }
  server *listener = AS(server, *slot);
  osp_listeners -= (uint64_t)listener->is_listening;
  listener->is_listening = 0;
  *slot = 0;
  return 0;
}

osp_value osp_http_keep_alive(osp_value handle) {
  ONLY_IN_A_HUNT("httpKeepAlive");
  if (find_server(handle) == NULL) {
    return BAD_HANDLE;
  }
  osp_wait();
  return 0;
}

// The client goes before the first time that this is asked, or at a later one, or never.
osp_value osp_http_client_gone(void) {
  static osp_value gone_during;
  static uint64_t questions;
  if (osp_serving == 0 || gone_during == osp_serving) {
    return osp_serving != 0;
  }
  osp_value prefix = osp_next_prefix(JOIN(osp_serving, LITERAL("client.")), &questions);
  if (!osp_happens(prefix, LITERAL("gone"))) {
    return 0;
  }
  gone_during = osp_serving;
  return 1;
}

static int listens_at(const server *listener, osp_value url) {
  const osp_value hosts[] = {LITERAL("http://localhost:"), LITERAL("http://127.0.0.1:")};
  for (size_t i = 0; listener->is_listening && i < sizeof hosts / sizeof *hosts; i++) {
    osp_value origin = JOIN(hosts[i], osp_int_to_string(listener->port), LITERAL("/"));
    if (forked(osp_starts_with(JOIN(url, LITERAL("/")), origin))) {
      return 1;
    }
  }
  return 0;
}

const osp_http_response *osp_ask_own_server(osp_value url, osp_http_request request) {
  for (uint64_t handle = 1; handle <= servers.count; handle++) {
    const server *listener = find_server(handle);
    if (listener != NULL && listens_at(listener, url)) {
      osp_value response = answer(listener, request);
      if (osp_suspending) {
        osp_cannot_suspend();
      }
      return AS(osp_http_response, response);
    }
  }
  return NULL;
}
