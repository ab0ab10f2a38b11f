// Each builder has a planted defect and a clean twin.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

int narrow_bad(int8_t a, uint16_t b) { return 1000 / (a + b - 65662); } // expect: arith
int narrow_ok(int8_t a, uint16_t b) { return 1000 / (a + b - 65663); }
int wide_bad(__int128 x) { return 1 / (x >> 100 != 5); } // expect: arith

int real_bad(double x) { return x > 0 ? (int)x : 0; } // expect: arith
int real_ok(float x) { return x > 0 && x < 100 ? (int)x : 0; }

static const int two[2] = {1, 2};
int flag_bad(bool on) { return two[on + 1]; } // expect: memory
int flag_ok(bool on) { return two[on]; }

enum colour { RED, GREEN, BLUE = 7 };
enum side { LEFT, RIGHT, SIDE_COUNT };
int colour_bad(enum colour c) { return two[c]; } // expect: memory
int colour_ok(enum colour c) { return c == BLUE ? 0 : two[c]; }
int side_ok(enum side s) { return two[s]; }

struct mixed { char tag; float weight; double scale; };
struct bits { unsigned low : 3; int : 2; int high : 4; enum side side : 2; };
struct large { long words[5]; struct mixed inner; };
int mixed_bad(int skip, struct mixed m) { return skip == 3 && m.weight == 2 && m.scale == 4 ? 1 / (m.tag - 'k') : 0; } // expect: arith
int bits_bad(struct bits b) { return 1 / (b.low + b.high - 14); } // expect: arith
int bits_ok(struct bits b) { return two[b.side] / (b.low + b.high - 15); }
struct large large_bad(struct large l, const int *p) { l.words[0] = *p == 9 && l.words[4] == 6 ? 1 / l.inner.tag : 0; return l; } // expect: arith

struct table { enum side sides[2]; char name[4]; };
int table_bad(struct table t) { return two[t.sides[0] + t.sides[1]]; } // expect: memory
size_t table_ok(const struct table *t) { return strlen(t->name) + two[t->sides[1]]; }
int key_bad(const uint8_t key[2 * 4]) { return key[8]; } // expect: memory
int key_ok(const uint32_t key[static 4]) { return key[3] == 1; }

union word { uint32_t whole; uint8_t bytes[4]; };
int union_bad(union word w) { return w.bytes[3] == 0x80 ? 1 / (w.whole != 0x80000001) : 0; } // expect: arith
int union_ok(union word w) { return w.bytes[3] == 0x80 ? 1 / (w.whole != 1) : 0; }

int callback_bad(int (*next)(void)) { int first = next(); return first == 1 ? two[next() & 3] : 0; } // expect: memory
int callback_ok(int (*next)(void)) { return two[next() & 1]; }

int stream_bad(FILE *in) { return two[fgetc(in) == 'x' ? 2 : 0]; } // expect: memory
int stream_ok(FILE *in) { return two[fgetc(in) == 'x']; }
