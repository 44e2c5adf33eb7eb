using System.Collections.Generic;
using System.Threading.Tasks;

namespace samples {
    public class Sample {
        public Sample(int size) { f_tell(size); }
        static int f_twice(int n) { return 2 * n; }
        [System.Obsolete]
        internal bool f_even(long n) { return n % 2 == 0; }
        public virtual decimal f_half(decimal n) { return n / 2; }
        char f_initial(string text) { return text[0]; }
        int? f_maybe(int n) { return n; }
        void f_tell(int n) { System.Console.WriteLine(n); }
        string f_rest(string text, int from = 1) { return text.Substring(from); }
        int[] f_copy(int[] items) { return (int[])items.Clone(); }
        List<T> f_listed<T>(IEnumerable<T> items) where T : class { return new List<T>(items); }
        IEnumerable<int> f_count(int n) { yield return n; }
        bool f_parsed(string text, out int n) { return int.TryParse(text, out n); }
        async Task<int> f_later(int n) { await Task.Yield(); return n + 1; }
        async Task f_wait() { await Task.Yield(); }
    }
}
