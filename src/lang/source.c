#include "lang/source.h"

#include "core/error.h"
#include "core/util.h"

#include <stdarg.h>
#include <stdio.h>

enum { CONTEXT_BYTES = 60 };

static bool continues_character(char c) {
    return (c & 0xc0) == 0x80;
}

void pl_point_at(const char *text, pl_place place) {
    int line = 1, line_start = 0;
    for (int i = 0; i < place.at; i++) {
        if (text[i] == '\n') {
            line++;
            line_start = i + 1;
        }
    }
    int line_end = place.at + (int)strcspn(text + place.at, "\r\n");
    int begin = PL_MAX_OF(line_start, place.at - CONTEXT_BYTES);
    int end = PL_MIN_OF(line_end, place.at + CONTEXT_BYTES);
    while (end < line_end && end > place.at && continues_character(text[end]))
        end--;

    char shown[2 * CONTEXT_BYTES + 1], marks[2 * CONTEXT_BYTES + 2];
    int mark_count = 0;
    for (int i = begin; i < end; i++) {
        shown[i - begin] = (char)((unsigned char)text[i] < ' ' ? ' ' : text[i]);
        if (i < place.at + place.length && !continues_character(text[i]))
            marks[mark_count++] = (char)(i < place.at ? ' ' : i == place.at ? '^' : '~');
    }
    if (place.at == end)
        marks[mark_count++] = '^';

    char label[16] = "";
    if (strchr(text, '\n'))
        snprintf(label, sizeof label, "%d | ", line);
    const char *cut = begin > line_start ? "..." : "";
    pl_set_error("%s\n  %s%s%.*s%s\n  %*s%.*s", plait_error(), label, cut, end - begin, shown,
                 end < line_end ? "..." : "", (int)(strlen(label) + strlen(cut)), "", mark_count,
                 marks);
}

void pl_reject(pl_source *source, pl_place place, const char *format, ...) {
    if (source->status != PLAIT_OK)
        return;
    char message[PL_MESSAGE_SIZE / 2];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    source->status = pl_fail(PLAIT_ERROR_PROGRAM, "%s", message);
    pl_point_at(source->text, place);
}

/* Edits between two names, where swapping neighbours is one edit and case is free. */
static int edit_distance(pl_word a, pl_word b) {
    uint8_t cost[PLAIT_MAX_NAME + 1][PLAIT_MAX_NAME + 1] = {0};
    for (int i = 0; i <= a.length; i++) {
        for (int j = 0; j <= b.length; j++) {
            int best = i + j;
            if (i > 0 && j > 0) {
                best = cost[i - 1][j - 1] + ((a.start[i - 1] | 0x20) != (b.start[j - 1] | 0x20));
                best = PL_MIN_OF(best, PL_MIN_OF(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a.start[i - 1] == b.start[j - 2] &&
                a.start[i - 2] == b.start[j - 1])
                best = PL_MIN_OF(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a.length][b.length];
}

pl_hint pl_hint_for(pl_word unknown) {
    return (pl_hint){.unknown = unknown, .distance = (unknown.length + 1) / 3 + 1};
}

void pl_hint_offer(pl_hint *hint, pl_word name) {
    int distance = edit_distance(hint->unknown, name);
    if (distance < hint->distance && !pl_same_word(hint->unknown, name)) {
        hint->distance = distance;
        snprintf(hint->text, sizeof hint->text, "; did you mean '%.*s'?", PL_TEXT(name));
    }
}
