package samples

type Shape struct{ size int }

func f_twice(n int) int { return 2 * n }
func f_even(n int) bool { return n%2 == 0 }
func f_larger(a, b float64) float64 { return a + b }
func f_clear(items []int) { items[0] = 0 }
func f_rest(text string) string { return text[1:] }
func f_copy(items []int) []int { return append([]int{}, items...) }
func f_both(n int) (int, error) { return n, nil }
func (s *Shape) f_grown(by int) *Shape { return &Shape{s.size + by} }
func f_index(names []string) map[string]int { return map[string]int{names[0]: 0} }
