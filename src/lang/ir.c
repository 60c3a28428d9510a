#include "lang/ir.h"

static void mark_operands(const pl_pass *pass, const pl_node *node, bool *marks) {
    for (int i = 0; i < PL_OPERANDS; i++) {
        if (node->operands[i] != PL_NONE && pass->nodes[node->operands[i]].in_operator)
            marks[node->operands[i]] = true;
    }
}

void pl_mark_operator(const pl_pass *pass, const pl_node *joint, bool *marks) {
    const pl_node *parts[PL_MAX_PARTS];
    memset(marks, 0, (size_t)pass->node_count * sizeof *marks);
    for (int i = pl_parts_of(pass, joint, parts); i-- > 0;)
        mark_operands(pass, parts[i], marks);
    for (int node = pass->node_count; node-- > 0;) {
        if (marks[node])
            mark_operands(pass, &pass->nodes[node], marks);
    }
}
