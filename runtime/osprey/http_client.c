// The HTTP client.
//
// Request N fails unless the object http.N.ok is set, and otherwise has the status
// http.N.status and the body http.N.body. A request for a server of the program's
// own goes to its handler instead.
#include "outside.h"

#define BAD_TIMEOUT CODE(-2)
#define NO_CONNECTION CODE(-5)

typedef struct {
  osp_value name; // "http.N."
  osp_value status;
  osp_value body;    // made when first read
  osp_value headers; // a map from the names asked for to the Results given
  const osp_http_response *own;
} response;

static osp_handles clients, responses;

osp_value osp_http_create_client(osp_value base_url, osp_value timeout) {
  if (forked((int64_t)timeout < 0)) {
    return BAD_TIMEOUT;
  }
  return osp_handle_open(&clients, osp_string_owned(base_url));
}

osp_value osp_http_close_client(osp_value client) {
  osp_value *slot = osp_handle_slot(&clients, client);
  if (slot != NULL) {
    *slot = 0;
  }
  return 0;
}

// Its status is negative if there was no reply.
static response *ask(const char *builtin, osp_value client, osp_http_request request) {
  static uint64_t requests;
  ONLY_IN_A_HUNT(builtin);
  response *reply = NEW(response, 1);
  *reply = (response){.status = BAD_HANDLE, .headers = osp_map_empty()};
  const osp_value *url = osp_handle_slot(&clients, client);
  if (url == NULL) {
    return reply;
  }
  reply->own = osp_ask_own_server(*url, request);
  if (reply->own != NULL) {
    reply->status = reply->own->status;
    reply->body = reply->own->partial_body;
    return reply;
  }
  reply->name = osp_next_prefix(LITERAL("http."), &requests);
  if (osp_happens(reply->name, LITERAL("ok"))) {
    reply->status = osp_any_between(reply->name, LITERAL("status"), 100, 599);
  } else {
    reply->status = NO_CONNECTION;
  }
  return reply;
}

#define REQUEST(method, body) ((osp_http_request){LITERAL(method), path, headers, body})

osp_value osp_http_get(osp_value client, osp_value path, osp_value headers) {
  return ask("httpGet", client, REQUEST("GET", LITERAL("")))->status;
}

osp_value osp_http_delete(osp_value client, osp_value path, osp_value headers) {
  return ask("httpDelete", client, REQUEST("DELETE", LITERAL("")))->status;
}

osp_value osp_http_post(osp_value client, osp_value path, osp_value body, osp_value headers) {
  return ask("httpPost", client, REQUEST("POST", body))->status;
}

osp_value osp_http_put(osp_value client, osp_value path, osp_value body, osp_value headers) {
  return ask("httpPut", client, REQUEST("PUT", body))->status;
}

static osp_value retained(const response *reply) {
  return (int64_t)reply->status < 0 ? FAILURE("Error")
                                    : osp_success(osp_handle_open(&responses, WORD(reply)));
}

osp_value osp_http_get_response(osp_value client, osp_value path, osp_value headers) {
  return retained(ask("httpGetResponse", client, REQUEST("GET", LITERAL(""))));
}

osp_value osp_http_post_response(osp_value client, osp_value path, osp_value body,
                                 osp_value headers) {
  return retained(ask("httpPostResponse", client, REQUEST("POST", body)));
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

// The server adds the length to the lines that its handler wrote.
static osp_value own_header(const osp_http_response *own, osp_value name) {
  if (osp_string_equals(name, LITERAL("content-length"))) {
    return osp_success(osp_int_to_string(osp_measure(own->partial_body)));
  }
  osp_value lines = osp_lines(own->headers), start = JOIN(name, LITERAL(":"));
  for (uint64_t i = 0; i < osp_list_length(lines); i++) {
    osp_value line = osp_list_at(lines, i);
    if (osp_starts_with(osp_to_lower_case(line), start)) {
      return osp_success(osp_trim(osp_drop(line, osp_measure(start))));
    }
  }
  return FAILURE("Error");
}

osp_value osp_http_response_header(osp_value handle, osp_value name) {
  response *reply = find_response(handle);
  if (reply == NULL) {
    return FAILURE("Error");
  }
  name = osp_to_lower_case(name);
  if (reply->own != NULL) {
    return own_header(reply->own, name);
  }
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
