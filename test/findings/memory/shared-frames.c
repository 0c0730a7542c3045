/* Each function lets other code read its frame in another way. All that is read has a value. */
#include <stdio.h>
struct point { int x, y; };
struct odd { short parts[11]; };
static int *shared;

static int twice(const volatile int *value) { return 2 * *value; }
static int sum(const struct point *point) { return point->x + point->y; }
static int sixth(int a, int b, int c, int d, int e, int f) { return e + f; }
static int last(struct odd odd) { return odd.parts[10] + 1; }

static int passes(int n) { int value = n; return twice(&value); }
static int passes_parameter(volatile int n) { n++; return twice(&n); }
static int passes_literal(int n) { return sum(&(struct point){n, 1}); }
static int stores(int n) { int value = n, one = 1; shared = &value; n = n * one + one; return *shared + one; }
static int chooses(int n) { int a = 1, b = 2; return *(n & 1 ? &a : &b) + 1; }
static int indexes(int n) { int cells[2]; cells[0] = 3; cells[1] = 4; return cells[n & 1] + 1; }
static int nests(int n) { int outer = n; int inner(void) { return outer + 1; } return inner(); }
static int gives_six(int n) { return sixth(0, 0, 0, 0, n, 2); }
static int gives_struct(int n) { static struct odd odd; odd.parts[10] = n; return last(odd); }
static int sets_on_one_path(int n) { int value; if (n >= 0) value = n; return value + 1; }

int main(void) {
    int n, total = 0;
    for (n = 0; n < 20; n++)
        total += passes(n) + passes_parameter(n) + passes_literal(n) + stores(n) + chooses(n) + indexes(n) + nests(n) +
                 gives_six(n) + gives_struct(n) + sets_on_one_path(n);
    printf("%d\n", total);
    return 0;
}
