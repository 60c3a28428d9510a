/* Messages for what only a call's data can show. */
#include "core/error.h"
#include "core/util.h"
#include "lang/source.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_QUOTED = 80 };

/* Only a last statement without a name has a place that no `=`, `,` or `)` follows. */
static pl_word output_name(const pl_plan *plan, pl_place place) {
    const char *after = plan->text + place.at + place.length;
    return strspn(after + strspn(after, " \t\r\n\f\v"), "=,)") > 0 ? pl_word_at(plan->text, place)
                                                                   : pl_word_of("out");
}

static pl_word quoted(const pl_plan *plan, pl_place place) {
    return (pl_word){plan->text + place.at, PL_MIN_OF(place.length, MAX_QUOTED)};
}

static plait_status explain(const pl_plan *plan, const pl_requirement *requirement, uint64_t a,
                            uint64_t b) {
    const pl_place *places = requirement->places;
    switch (requirement->need) {
    case PL_NEED_NOT_NEGATIVE:
        return pl_fail(PLAIT_ERROR_FAULT,
                       "this count is %" PRId64 ", but may not be negative (or 2^63 and up)",
                       (int64_t)a);
    case PL_NEED_EQUAL:
        return pl_fail(PLAIT_ERROR_LENGTH,
                       "unequal lengths: '%.*s' has length %" PRIu64 ", but '%.*s' has length "
                       "%" PRIu64,
                       PL_TEXT(quoted(plan, places[0])), a, PL_TEXT(quoted(plan, places[1])), b);
    default:
        return pl_fail(PLAIT_ERROR_TOO_SHORT,
                       "the output '%.*s' is too short: it holds %" PRIu64 " elements, but needs "
                       "%" PRIu64,
                       PL_TEXT(output_name(plan, places[0])), b, a);
    }
}

plait_status pl_plan_report_unmet(const pl_plan *plan, const pl_requirement *requirement,
                                  const pl_job *job) {
    plait_status status = explain(plan, requirement, job->slots[requirement->slots[0]],
                                  job->slots[requirement->slots[1]]);
    pl_point_at(plan->text, requirement->places[1]);
    return status;
}

plait_status pl_plan_report_fault(const pl_plan *plan, const pl_job *job) {
    const pl_check *check = &plan->checks[job->fault.check];
    char row[32] = "", detail[24];
    if (!check->on_scalars)
        snprintf(row, sizeof row, " in row %" PRIu64, job->fault.row);
    if (check->detail_is_unsigned)
        snprintf(detail, sizeof detail, "%" PRIu64, job->fault.detail);
    else
        snprintf(detail, sizeof detail, "%" PRId64, (int64_t)job->fault.detail);

    pl_word text = quoted(plan, check->place);
    switch (check->kind) {
    case PL_DIVISION_BY_ZERO:
        pl_set_error("integer division by zero%s", row);
        break;
    case PL_OUT_OF_RANGE:
        pl_set_error("position %s is out of range%s: '%.*s' has length %" PRIu64, detail, row,
                     PL_TEXT(text), job->slots[check->ref]);
        break;
    case PL_NO_SUCH_SLOT:
        pl_set_error("position %s is out of range%s: the number of slots is %" PRIu64, detail, row,
                     job->slots[check->ref]);
        break;
    case PL_NO_SUCH_BIN:
        pl_set_error("the value %s is out of range%s: the number of bins is %" PRIu64, detail, row,
                     job->slots[check->ref]);
        break;
    case PL_DOES_NOT_FIT:
        pl_set_error("the value %s%s does not fit the %s output '%.*s'", detail, row,
                     pl_types[check->ref].name, PL_TEXT(output_name(plan, check->place)));
        break;
    case PL_NEGATIVE_COUNT:
        pl_set_error("this count is %s%s, but may not be negative (or 2^63 and up)", detail, row);
        break;
    case PL_TOO_MANY_ROWS:
        pl_set_error("these counts add up to 2^63 or more%s", row);
        break;
    case PL_NO_ROWS:
        pl_set_error("'%.*s' has no rows to choose from", PL_TEXT(text));
        break;
    }
    pl_point_at(plan->text, check->place);
    return PLAIT_ERROR_FAULT;
}
