/* Many small calls: a recursive AVL tree, and a fold over it through a function pointer. N is the number of trees. */
#include "runtime.h"

#ifndef N
#define N 400
#endif

enum { NODES = 2000 };

typedef struct Node {
    struct Node* child[2];
    uint32_t key;
    int height;
} Node;

static Node nodes[NODES];

static NOINLINE int height(const Node* node) {
    return node == NULL ? 0 : node->height;
}

static NOINLINE Node* measure(Node* node) {
    const int left = height(node->child[0]), right = height(node->child[1]);
    node->height = 1 + (left > right ? left : right);
    return node;
}

static NOINLINE Node* lift(Node* node, int side) {
    Node* top = node->child[side];
    node->child[side] = top->child[!side];
    top->child[!side] = measure(node);
    return measure(top);
}

static NOINLINE Node* insert(Node* node, Node* leaf) {
    if (node == NULL) return leaf;
    const int side = leaf->key > node->key;
    Node* below = node->child[side] = insert(node->child[side], leaf);
    if (height(below) <= height(node->child[!side]) + 1) return measure(node);
    if (height(below->child[!side]) > height(below->child[side])) node->child[side] = lift(below, !side);
    return lift(node, side);
}

static NOINLINE uint32_t fold(const Node* node, uint32_t sum, uint32_t (*step)(uint32_t, uint32_t)) {
    if (node == NULL) return sum;
    return fold(node->child[1], step(fold(node->child[0], sum, step), node->key + node->height), step);
}

static uint32_t rotate_in(uint32_t sum, uint32_t word) {
    return rotl32(sum, 1) ^ word;
}

uint32_t workload(void) {
    uint32_t seed = 0x0a51711e, sum = 0;
    for (int tree = 0; tree < N; tree++) {
        Node* root = NULL;
        for (int n = 0; n < NODES; n++) {
            nodes[n] = (Node){{NULL, NULL}, random32(&seed), 1};
            root = insert(root, &nodes[n]);
        }
        for (int pass = 0; pass < 8; pass++) sum = fold(root, sum, pass & 1 ? mix : rotate_in);
    }
    return sum;
}
