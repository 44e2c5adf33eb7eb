#include <stdbool.h>
#include <stddef.h>

struct point { int x, y; };
typedef struct point point;
int f_twice(int n) { return 2 * n; }
static inline unsigned long f_total(const int *items, size_t count) { return items[count]; }
bool f_even(int n) { return n % 2 == 0; }
double f_half(double n) { return n / 2; }
void f_clear(int items[]) { items[0] = 0; }
const char *f_rest(const char *text) { return text + 1; }
char *f_open(const char *text) { return (char *)text; }
void *f_same(void *data) { return (char *)data + 1; }
int f_head(int items[3]) { return items[0]; }
struct point f_turned(struct point p) { return (struct point){p.y, p.x}; }
point
f_origin(void)
{
    return f_turned((point){0, 0});
}
