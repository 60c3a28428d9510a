/* The list of stages, their arguments, and the way from one to the next. */
#include "core/util.h"
#include "lang/stages/operator.h"

pl_rows *pl_need_rows(const pl_stage *stage) {
    pl_scope *scope = stage->scope;
    if (scope->rows.length == PL_NONE)
        pl_join_rows(scope, pl_constant_slot(scope->graph, 1), PL_NONE, stage->call->whole);
    scope->rows.is_elementwise = false;
    return &scope->rows;
}

void pl_end_rows(pl_scope *scope) {
    pl_finish_rows(scope);
    pl_start_rows(scope);
}

void pl_replace_rows(const pl_stage *stage, int length) {
    pl_end_rows(stage->scope);
    pl_join_rows(stage->scope, length, PL_NONE, stage->call->whole);
    stage->scope->rows.is_elementwise = false;
}

static pl_value lower_settled(pl_scope *scope, const pl_tree *tree) {
    return pl_settle_all(&scope->tuples, pl_lower_any(scope, tree));
}

pl_value pl_lower_key(const pl_stage *stage) {
    return stage->by ? lower_settled(stage->scope, stage->by) : stage->scope->rows.it;
}

static void lower_map(const pl_stage *stage) {
    stage->scope->rows.it = lower_settled(stage->scope, stage->arguments[0]);
}

static void lower_filter(const pl_stage *stage) {
    pl_graph *graph = stage->scope->graph;
    int keeps = pl_truth(graph, pl_lower(stage->scope, stage->arguments[0]));
    pl_rows *rows = pl_need_rows(stage);
    rows->mask = pl_both(graph, rows->mask, keeps);
}

enum {
    TAKES_KEY = 1,
    TAKES_DIRECTION = 2,
    ENDS_ROWS = 4, /* unless it has a key */
    USES_INDEX = 8
};

static const struct stage_kind {
    const char *name;
    void (*lower)(const pl_stage *stage);
    int least, most; /* arguments, apart from a key and a direction */
    int by_row;      /* the argument that is evaluated in each row, or PL_NONE */
    unsigned traits;
    const char *usage;
    pl_op op;
} kinds[] = {
    {"map", lower_map, 1, 1, 0, .usage = "map(e)"},
    {"repeat", pl_lower_repeat, 2, 2, 1, .usage = "repeat(n, e)"},
    {"filter", lower_filter, 1, 1, 0, .usage = "filter(condition)"},
    {"scan", pl_lower_fold, 1, 2, PL_NONE, TAKES_KEY, "scan(op) or scan(op, by = key)", PL_SCAN},
    {"exscan", pl_lower_fold, 1, 2, PL_NONE, TAKES_KEY, "exscan(op) or exscan(op, by = key)",
     PL_EXSCAN},
    {"reduce", pl_lower_fold, 1, 2, PL_NONE, TAKES_KEY | ENDS_ROWS,
     "reduce(op) or reduce(op, by = key)", PL_REDUCE},
    {"count", pl_lower_count_stage, 0, 0, PL_NONE, ENDS_ROWS,
     .usage = "count or, for each run, map(1) |> reduce(sum, by = key)"},
    {"argmin", pl_lower_position_of, 0, 0, PL_NONE, ENDS_ROWS | USES_INDEX, "argmin", PL_MIN},
    {"argmax", pl_lower_position_of, 0, 0, PL_NONE, ENDS_ROWS | USES_INDEX, "argmax", PL_MAX},
    {"unique", pl_lower_unique, 0, 0, PL_NONE, TAKES_KEY, .usage = "unique or unique(by = key)"},
    {"sort", pl_lower_sort, 0, 0, PL_NONE, TAKES_KEY | TAKES_DIRECTION,
     .usage = "sort, sort(descending), sort(by = key) or sort(by = key, descending)"},
    {"expand", pl_lower_expand, 1, 1, 0, .usage = "expand(counts)"},
    {"histogram", pl_lower_histogram, 1, 1, PL_NONE, ENDS_ROWS, .usage = "histogram(bins)"},
    {"scatter", pl_lower_scatter, 2, 4, 0, ENDS_ROWS,
     .usage = "scatter(at, n) or scatter(at, n, op)"},
};

static const struct stage_kind *find_kind(pl_word name) {
    for (size_t i = 0; i < PL_LENGTH(kinds); i++) {
        if (pl_same_word(name, pl_word_of(kinds[i].name)))
            return &kinds[i];
    }
    return NULL;
}

bool pl_is_stage(pl_word name) {
    return find_kind(name) != NULL;
}

static void reject_stage(pl_scope *scope, const pl_tree *call) {
    pl_reject_lone_operator(scope, call);
    pl_hint hint = pl_hint_for(pl_word_of_tree(scope, call));
    if (pl_same_word(hint.unknown, pl_word_of("argsort")))
        pl_reject(&scope->graph->source, call->token.place,
                  "unknown stage 'argsort'; write sort |> map(index)");
    for (size_t i = 0; i < PL_LENGTH(kinds); i++)
        pl_hint_offer(&hint, pl_word_of(kinds[i].name));
    pl_reject(&scope->graph->source, call->token.place, "unknown stage '%.*s'%s",
              PL_TEXT(hint.unknown),
              hint.text[0] ? hint.text : "; a stage is written like map(it + 1) or reduce(sum)");
}

static bool read_arguments(const struct stage_kind *kind, pl_stage *stage) {
    int count = 0;
    for (const pl_tree *each = stage->call->child; each; each = each->next) {
        if (each->syntax == PL_SYNTAX_BY) {
            if (stage->by || !(kind->traits & TAKES_KEY))
                return false;
            stage->by = each->child;
        } else if (each->syntax == PL_SYNTAX_NAME && (kind->traits & TAKES_DIRECTION) &&
                   !stage->descending &&
                   pl_same_word(pl_word_of_tree(stage->scope, each), pl_word_of("descending"))) {
            stage->descending = true;
        } else if (count < kind->most) {
            stage->arguments[count++] = each;
        } else {
            return false;
        }
    }
    return count >= kind->least && stage->call->syntax != PL_SYNTAX_GATHER;
}

/* NULL after an error. */
static const struct stage_kind *read_stage(pl_scope *scope, const pl_tree *call, pl_stage *stage) {
    const struct stage_kind *kind = find_kind(pl_word_of_tree(scope, call));
    if (!kind) {
        reject_stage(scope, call);
        return NULL;
    }
    *stage = (pl_stage){scope, call, kind->op, .outputs = pl_typed(0, PLAIT_TYPE_COUNT)};
    if (read_arguments(kind, stage))
        return kind;
    pl_reject(&scope->graph->source, call->whole, "wrong arguments for '%s'; write %s", kind->name,
              kind->usage);
    return NULL;
}

bool pl_visit_later(const pl_stage *stage, void (*visit)(void *state, const pl_tree *),
                    void *state) {
    for (const pl_tree *call = stage->call->next; call; call = call->next) {
        pl_stage later;
        const struct stage_kind *kind = read_stage(stage->scope, call, &later);
        if (!kind)
            break;
        if (kind->by_row != PL_NONE)
            visit(state, later.arguments[kind->by_row]);
        if (later.by)
            visit(state, later.by);
        else if (kind->traits & ENDS_ROWS)
            return kind->traits & USES_INDEX;
    }
    return false;
}

pl_value pl_lower_pipeline(pl_scope *scope, const pl_tree *head, pl_value outputs) {
    scope->rows.has_it = false;
    scope->rows.it = pl_no_value();
    pl_start_rows(scope);
    scope->rows.it = lower_settled(scope, head);
    scope->rows.has_it = true;
    for (const pl_tree *call = head->next; call && scope->graph->source.status == PLAIT_OK;
         call = call->next) {
        scope->graph->place = call->token.place;
        pl_stage stage;
        const struct stage_kind *kind = read_stage(scope, call, &stage);
        if (!call->next)
            stage.outputs = outputs;
        if (kind)
            kind->lower(&stage);
    }
    return scope->rows.it;
}
