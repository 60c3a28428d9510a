#ifndef PLAIT_CLI_ELEMENT_TEXT_H
#define PLAIT_CLI_ELEMENT_TEXT_H

#include <plait/plait.h>

enum { ELEMENT_TEXT_SIZE = 48 };

/* Writes one aligned element as text, and returns the length. A float gets the fewest digits that
 * read back as the same value of its own type. */
int format_element(plait_type type, const void *element, char text[ELEMENT_TEXT_SIZE]);

#endif
