// The objects that hold the outside world's answers. The model makes them and a
// replay reads them. In each, zero is the likely answer, so that a witness may
// leave it out. An engine makes text of an object unless it has 1, 2, 4 or 8 bytes.
#ifndef HUNT_ANSWERS_H
#define HUNT_ANSWERS_H

#include <stdint.h>

// The bounds on one path. The texts in failure.c and docs/runtime.md state them.
enum {
  HUNT_UNLIKELY_ANSWERS = 3,
  HUNT_FALLIBLE_CALLS = 32, // of read, of write, and of a file's flushes
  HUNT_FALLIBLE_OPENS = 4,  // of one file
};

#define HUNT_ARGUMENT_COUNT "arg:count" // argc, or 0 for the command line of a fuzzer
#define HUNT_ARGUMENT "arg:"            // then its number; the text ends at its first NUL
#define HUNT_VARIABLE_SET "env.set:"    // then its name
#define HUNT_VARIABLE "env:"

#define HUNT_STDIN_KIND "io:stdin"
enum hunt_stdin_kind { HUNT_STDIN_FILE, HUNT_STDIN_PIPE, HUNT_STDIN_TERMINAL };

#define HUNT_OUTPUT_TERMINAL "io:terminal"

// How stdout and stderr fail as streams.
#define HUNT_OUTPUT_STATE "io:output"
enum hunt_output_state { HUNT_OUTPUT_WORKS, HUNT_OUTPUT_FAILS_AT_FLUSH, HUNT_OUTPUT_FAILS_AT_ONCE };

// The one call of read, and the one of write, that goes wrong.
#define HUNT_READ_FAULT "io:read"
#define HUNT_WRITE_FAULT "io:write"
typedef struct {
  uint8_t call;  // counted from 1
  uint8_t count; // the most bytes that it moves; with none, it fails
  uint8_t is_interrupted;
  uint8_t unused;
} hunt_fault;

// A file's label follows each of these. It is the path, or for a path that comes
// from the input, a label such as argv[1] or HUNT_PATH_LABEL and a number.
#define HUNT_FILE_EXISTS "file.ok:"
#define HUNT_FILE_BYTES "file.data:"
#define HUNT_FILE_LENGTH "file.len:"
#define HUNT_FILE_WRITABLE "file.wok:"
#define HUNT_FILE_REFUSED "file.refused:" // one for each open
#define HUNT_FILE_DIRECTORY "file.dir:"
#define HUNT_FILE_ROOM "file.room:" // one more than the bytes that streams can write
#define HUNT_FILE_READ_ERROR "file.eio:"
#define HUNT_FILE_STATUS "file.stat:"

#define HUNT_PATH_LABEL "path #" // counts all the paths that the program has named

enum hunt_read_error { HUNT_READS_WORK, HUNT_END_FAILS, HUNT_FIRST_READ_FAILS };

typedef struct {
  uint32_t modified;
  uint16_t owner;
  uint16_t permissions; // the bits that differ from 0644
} hunt_file_status;

#endif
