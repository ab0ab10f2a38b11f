// What the model's files on wide characters share.
#ifndef HUNT_WIDE_H
#define HUNT_WIDE_H

#include <locale.h>
#include <wchar.h>

#include "model.h"

// Whether a locale's encoding is UTF-8, and not ASCII. NULL stands for the thread's.
int hunt_is_unicode(locale_t locale);

// A copy of the text in private memory. `what` names the limit if it is not all ASCII.
const char *hunt_narrowed(const wchar_t *text, const char *what);

#endif
