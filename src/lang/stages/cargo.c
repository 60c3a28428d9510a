#include "lang/stages/cargo.h"

void pl_pack(pl_scope *scope, pl_cargo *cargo, pl_value *holder) {
    for (int i = 0; i < cargo->holder_count; i++) {
        if (cargo->holders[i] == holder)
            return;
    }
    if (cargo->count + pl_leaves_of(&scope->tuples, *holder, NULL) > PL_MAX_COLUMNS) {
        pl_reject(&scope->graph->source, scope->graph->place,
                  "at most %d values can move with a row", PL_MAX_COLUMNS);
        return;
    }
    cargo->count += pl_leaves_of(&scope->tuples, *holder, cargo->columns + cargo->count);
    cargo->holders[cargo->holder_count++] = holder;
}

typedef struct packer {
    pl_scope *scope;
    pl_cargo *cargo;
} packer;

static void pack_index(const packer *p, pl_value index) {
    p->scope->rows.moved_index = index;
    pl_pack(p->scope, p->cargo, &p->scope->rows.moved_index);
}

static void pack_mentioned(void *state, const pl_tree *tree) {
    const packer *p = state;
    pl_word name = pl_word_of_tree(p->scope, tree);
    bool is_name = tree->syntax == PL_SYNTAX_NAME, is_call = tree->syntax == PL_SYNTAX_CALL;
    pl_symbol *symbol = is_name ? pl_find_symbol(p->scope, name) : NULL;
    if (symbol && symbol->length != PL_NONE) {
        symbol->moved = pl_use_symbol(p->scope, symbol, tree->token.place);
        pl_pack(p->scope, p->cargo, &symbol->moved);
    } else if (pl_same_word(name, pl_word_of(is_call ? "range" : "index"))) {
        pack_index(p, pl_use_index(p->scope, tree->token.place));
    } else {
        const pl_tree *child =
            is_call && tree->child && pl_takes_whole_array(name) ? tree->child->next : tree->child;
        for (; child; child = child->next)
            pack_mentioned(state, child);
    }
}

void pl_pack_names(const pl_stage *stage, pl_cargo *cargo) {
    packer p = {stage->scope, cargo};
    if (pl_visit_later(stage, pack_mentioned, &p))
        pack_index(&p, pl_use_index(stage->scope, stage->call->whole));
}

void pl_move_rows(const pl_stage *stage, int length) {
    pl_rows before = stage->scope->rows, *rows = &stage->scope->rows;
    pl_replace_rows(stage, length);
    rows->are_slots = before.are_slots;
    rows->have_moved = true;
    rows->unmoved_length = before.have_moved ? before.unmoved_length : before.length;
    rows->unmoved_named_at = before.have_moved ? before.unmoved_named_at : before.named_at;
}

void pl_unpack(pl_scope *scope, const pl_cargo *cargo) {
    const pl_value *leaves = cargo->columns;
    for (int i = 0; i < cargo->holder_count; i++) {
        int count = pl_leaves_of(&scope->tuples, *cargo->holders[i], NULL);
        *cargo->holders[i] = pl_with_leaves(&scope->tuples, *cargo->holders[i], leaves);
        leaves += count;
    }
}

pl_value pl_fetch(pl_graph *graph, pl_value column, int length, int position) {
    if (pl_stays(graph, column))
        return column;
    if (pl_node_at(graph, column.node)->op == PL_INDEX)
        return pl_typed(position, PLAIT_I64);
    return pl_gather(graph, pl_buffer_of(graph, (pl_column){column, length, PL_NONE}), position);
}
