// The network and processes.
//
// A hunt models the HTTP client: request N fails unless the object http.N.ok is
// set, and otherwise has the status http.N.status and the body http.N.body. A
// replay serves the same. Nothing here ever opens a connection.
#include "internal.h"

#pragma clang diagnostic ignored "-Wunused-parameter"

#define UNSUPPORTED(name, function, ...)                                                           \
  osp_value function(__VA_ARGS__) { osp_unsupported(name); }
#define ONE osp_value a
#define TWO ONE, osp_value b
#define THREE TWO, osp_value c

UNSUPPORTED("httpCreateServer", osp_http_create_server, TWO)
UNSUPPORTED("httpListen", osp_http_listen, TWO)
UNSUPPORTED("httpStopServer", osp_http_stop_server, ONE)
UNSUPPORTED("websocketCreateServer", osp_websocket_create_server, THREE)
UNSUPPORTED("websocketServerListen", osp_websocket_server_listen, ONE)
UNSUPPORTED("websocketServerBroadcast", osp_websocket_server_broadcast, TWO)
UNSUPPORTED("websocketKeepAlive", osp_websocket_keep_alive, void)
UNSUPPORTED("websocketConnect", osp_websocket_connect, ONE)
UNSUPPORTED("websocketSend", osp_websocket_send, TWO)
UNSUPPORTED("websocketClose", osp_websocket_close, ONE)
UNSUPPORTED("spawnProcess", osp_spawn_process, TWO)
UNSUPPORTED("awaitProcess", osp_await_process, ONE)
UNSUPPORTED("cleanupProcess", osp_cleanup_process, ONE)

// Osprey's codes for these failures.
static const osp_value BAD_HANDLE = (osp_value)-1, BAD_TIMEOUT = (osp_value)-2,
                       NO_CONNECTION = (osp_value)-5;

typedef struct {
  osp_value name; // "http.N."
  osp_value status;
  osp_value body;    // made when first read
  osp_value headers; // a map from the names asked for to the Results given
} response;

static osp_handles clients, responses;

osp_value osp_http_create_client(osp_value base_url, osp_value timeout) {
  return forked((int64_t)timeout < 0) ? BAD_TIMEOUT : osp_handle_open(&clients, base_url);
}

osp_value osp_http_close_client(osp_value client) {
  osp_value *slot = osp_handle_slot(&clients, client);
  if (slot != NULL) {
    *slot = 0;
  }
  return 0;
}

// Returns the status or a negative code, and sets the prefix of the objects.
static osp_value request(const char *builtin, osp_value client, osp_value *name) {
#ifdef OSP_HUNTING
  static uint64_t requests;
  if (osp_handle_slot(&clients, client) == NULL) {
    return BAD_HANDLE;
  }
  *name = JOIN(LITERAL("http."), osp_int_to_string(requests++), LITERAL("."));
  if (!osp_sym_bool(JOIN(*name, LITERAL("ok")))) {
    return NO_CONNECTION;
  }
  return (uint32_t)klee_range(100, 600, osp_terminated(JOIN(*name, LITERAL("status"))));
#else
  (void)NO_CONNECTION;
  osp_unsupported(builtin);
#endif
}

osp_value osp_http_get(osp_value client, osp_value path, osp_value headers) {
  return request("httpGet", client, &(osp_value){0});
}

osp_value osp_http_delete(osp_value client, osp_value path, osp_value headers) {
  return request("httpDelete", client, &(osp_value){0});
}

osp_value osp_http_post(osp_value client, osp_value path, osp_value body, osp_value headers) {
  return request("httpPost", client, &(osp_value){0});
}

osp_value osp_http_put(osp_value client, osp_value path, osp_value body, osp_value headers) {
  return request("httpPut", client, &(osp_value){0});
}

osp_value osp_http_get_response(osp_value client, osp_value path, osp_value headers) {
  response *reply = NEW(response, 1);
  reply->status = request("httpGetResponse", client, &reply->name);
  reply->headers = osp_map_empty();
  return (int64_t)reply->status < 0 ? FAILURE("Error")
                                    : osp_success(osp_handle_open(&responses, WORD(reply)));
}

static response *find_response(osp_value handle) {
  const osp_value *slot = osp_handle_slot(&responses, handle);
  return slot != NULL ? AS(response, *slot) : NULL;
}

osp_value osp_http_response_status(osp_value handle) {
  const response *reply = find_response(handle);
  return reply != NULL ? reply->status : BAD_HANDLE;
}

osp_value osp_http_response_body(osp_value handle) {
  response *reply = find_response(handle);
  if (reply == NULL) {
    return FAILURE("Error");
  }
  if (reply->body == 0) {
    reply->body = osp_sym_string(JOIN(reply->name, LITERAL("body")));
  }
  return osp_success(reply->body);
}

osp_value osp_http_response_header(osp_value handle, osp_value name) {
  response *reply = find_response(handle);
  if (reply == NULL) {
    return FAILURE("Error");
  }
  name = osp_to_lower_case(name);
  const osp_result *earlier = AS(osp_result, osp_map_get(reply->headers, name));
  if (earlier->tag == OSP_SUCCESS) {
    return earlier->payload;
  }
  osp_value object =
      JOIN(reply->name, LITERAL("header."), osp_int_to_string(osp_map_length(reply->headers)));
  osp_value result = osp_sym_bool(JOIN(object, LITERAL(".ok")))
                         ? osp_success(osp_sym_string(object))
                         : FAILURE("Error");
  reply->headers = osp_map_set(reply->headers, name, result);
  return result;
}

osp_value osp_http_response_free(osp_value handle) {
  osp_value *slot = osp_handle_slot(&responses, handle);
  if (slot == NULL) {
    return FAILURE("Error");
  }
  *slot = 0;
  return osp_success(0);
}
