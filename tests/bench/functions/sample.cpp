#include <string>
#include <vector>

int f_twice(int n) { return 2 * n; }
[[nodiscard]] static bool f_even(long n) noexcept { return n % 2 == 0; }
void f_clear(std::vector<int> &items) { items.clear(); }
std::vector<int> f_copy(const std::vector<int> &items) { return {items.begin(), items.end()}; }
std::string f_rest(const std::string &text, int from = 1) { return text.substr(from); }
const char *f_raw(const std::string &text) { return text.c_str(); }
template <typename T> T f_larger(T a, T b) { return a < b ? b : a; }
auto f_deduced(int n) { return n + 1; }
int &f_head(std::vector<int> &items) { return items[0]; }
class Shape {
public:
    explicit Shape(int size) : size(size) {}
    virtual double f_area() const { return size * size; }
    std::size_t f_sides(std::size_t least);
private:
    int size;
};
std::size_t Shape::f_sides(std::size_t least) { return least + f_larger(size, 1); }
