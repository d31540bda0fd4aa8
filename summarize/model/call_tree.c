#include "summarize/model/call_tree.h"

typedef struct {
    Arena *arena, *scratch;
    CallTree tree;
    IdMap ids;
} Builder;

static uint32_t child_of(Builder *builder, uint32_t parent, uint32_t function) {
    uint32_t id = map_number(builder->scratch, &builder->ids, id_pair(parent, function));
    EXTEND(builder->arena, &builder->tree.nodes, (size_t)id + 1,
           (CallNode){parent, function, 0, 0});
    return id;
}

static void merge_nodes(Builder *builder, const View *view) {
    const Profile *profile = view->profile;
    uint32_t *merged = NEW_ARRAY(builder->arena, uint32_t, profile->nodes.len);
    for (size_t i = 0; i < profile->nodes.len; i++) {
        Node node = profile->nodes.items[i];
        merged[i] = node.parent == NO_ID ? NO_ID : merged[node.parent];
        if (!view_skips(view, node.frame))
            merged[i] = child_of(builder, merged[i], view->function_of_frame[node.frame]);
    }
    uint32_t *of_row = NEW_ARRAY(builder->arena, uint32_t, profile->rows.len);
    for (size_t i = 0; i < profile->rows.len; i++) {
        uint32_t frame = view->frame_of_row[i];
        of_row[i] = frame == NO_ID ? NO_ID : merged[profile->rows.items[i].node];
        if (frame != NO_ID && of_row[i] == NO_ID) // every frame of the stack is skipped
            of_row[i] = child_of(builder, NO_ID, view->function_of_frame[frame]);
    }
    builder->tree.node_of_row = of_row;
    builder->tree.node_of_node = merged;
}

double *call_tree_self(Arena *arena, const CallTree *tree, const Metric *metric) {
    double *costs = NEW_ARRAY(arena, double, tree->nodes.len);
    for (size_t row = 0; row < metric->self.len; row++) {
        uint32_t node = tree->node_of_row[row];
        if (node != NO_ID)
            costs[node] = metric_combine(metric, costs[node], metric->self.items[row]);
    }
    return costs;
}

CallTree call_tree_new(Arena *arena, const View *view) {
    SCRATCH(scratch);
    Builder builder = {.arena = arena, .scratch = &scratch};
    merge_nodes(&builder, view);
    CallNode *nodes = builder.tree.nodes.items;
    const double *self = call_tree_self(&scratch, &builder.tree, view->metric);
    for (size_t i = builder.tree.nodes.len; i-- > 0;) {
        nodes[i].self = self[i];
        nodes[i].total = metric_combine(view->metric, nodes[i].total, self[i]);
        if (nodes[i].parent != NO_ID) {
            double *total = &nodes[nodes[i].parent].total;
            *total = metric_combine(view->metric, *total, nodes[i].total);
        }
    }
    return builder.tree;
}

typedef struct {
    Row place;
    double cost;
} Heaviest;

static void offer(Heaviest *heaviest, Row place, double cost) {
    if (cost > heaviest->cost)
        *heaviest = (Heaviest){place, cost};
}

Row *call_tree_places(Arena *arena, const CallTree *tree, const View *view) {
    const Profile *profile = view->profile;
    SCRATCH(scratch);
    Heaviest *below = NEW_ARRAY(&scratch, Heaviest, profile->nodes.len),
             *through = NEW_ARRAY(&scratch, Heaviest, tree->nodes.len);
    for (size_t i = 0; i < view->metric->self.len; i++) {
        Row row = profile->rows.items[i];
        if (tree->node_of_row[i] == NO_ID)
            continue;
        bool is_all_skipped = tree->node_of_node[row.node] == NO_ID;
        offer(is_all_skipped ? &through[tree->node_of_row[i]] : &below[row.node], row,
              view->metric->self.items[i]);
    }
    for (uint32_t i = (uint32_t)profile->nodes.len; i-- > 0;) {
        Node node = profile->nodes.items[i];
        if (node.parent != NO_ID)
            offer(&below[node.parent], below[i].place, below[i].cost);
        if (!view_skips(view, node.frame))
            offer(&through[tree->node_of_node[i]], (Row){i, below[i].place.thread}, below[i].cost);
    }
    Row *places = NEW_ARRAY(arena, Row, tree->nodes.len);
    for (size_t i = 0; i < tree->nodes.len; i++)
        places[i] = through[i].place;
    return places;
}
