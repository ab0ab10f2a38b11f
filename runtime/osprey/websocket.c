// WebSockets. Osprey gives a program no message that comes in, so all that it
// can see is which calls fail and how many peers a broadcast reaches.
#include "outside.h"

enum { MOST_PEERS = 1000 };
enum state { CREATED = 1, LISTENING };

static osp_handles servers, sockets;

// Each call that the network decides has its own objects model.websocket.N.FIELD.
static osp_value next_call(void) {
  static uint64_t calls;
  return osp_next_prefix(LITERAL("model.websocket."), &calls);
}

osp_value osp_websocket_create_server(osp_value port, osp_value address, osp_value path) {
  (void)address, (void)path;
  ONLY_IN_A_HUNT("websocketCreateServer");
  return forked(between(port, 1, UINT16_MAX)) ? osp_handle_open(&servers, CREATED) : CODE(-1);
}

osp_value osp_websocket_server_listen(osp_value server) {
  ONLY_IN_A_HUNT("websocketServerListen");
  osp_value *state = osp_handle_slot(&servers, server);
  if (state == NULL) {
    return BAD_HANDLE;
  }
  osp_listeners += *state != LISTENING;
  if (*state == LISTENING || osp_happens(next_call(), LITERAL("listen.fails"))) {
    return CODE(-4);
  }
  *state = LISTENING;
  return 0;
}

osp_value osp_websocket_server_broadcast(osp_value server, osp_value message) {
  ONLY_IN_A_HUNT("websocketServerBroadcast");
  osp_string_owned(message);
  const osp_value *state = osp_handle_slot(&servers, server);
  if (state == NULL) {
    return pick((int64_t)server > 0, CODE(-2), BAD_HANDLE);
  }
  return *state == LISTENING ? osp_any_between(next_call(), LITERAL("peers"), 0, MOST_PEERS) : 0;
}

// It returns at a signal, and stops every WebSocket server.
osp_value osp_websocket_keep_alive(void) {
  ONLY_IN_A_HUNT("websocketKeepAlive");
  osp_wait();
  for (uint64_t i = 0; i < servers.count; i++) {
    osp_listeners -= servers.slots[i] == LISTENING;
    servers.slots[i] = 0;
  }
  return 0;
}

osp_value osp_websocket_connect(osp_value url) {
  ONLY_IN_A_HUNT("websocketConnect");
  if (!forked(osp_starts_with(url, LITERAL("ws://")))) {
    return CODE(-2);
  }
  osp_value call = next_call();
  return osp_happens(call, LITERAL("connect.fails")) ? osp_any_between(call, LITERAL("code"), -10, -3)
                                                     : osp_handle_open(&sockets, CREATED);
}

osp_value osp_websocket_send(osp_value socket, osp_value message) {
  ONLY_IN_A_HUNT("websocketSend");
  osp_string_owned(message);
  if (osp_handle_slot(&sockets, socket) == NULL) {
    return CODE(-2);
  }
  return -osp_sym_bool(JOIN(next_call(), LITERAL("send.fails")));
}

osp_value osp_websocket_close(osp_value socket) {
  ONLY_IN_A_HUNT("websocketClose");
  osp_value *slot = osp_handle_slot(&sockets, socket);
  if (slot != NULL) {
    *slot = 0;
  }
  return pick((int64_t)socket > 0, 0, BAD_HANDLE);
}
