package samples;

import java.util.*;

public class Sample {
    Sample(int size) { f_tell(size); }
    static int f_twice(final int n) { return 2 * n; }
    public static long f_total(long[] items, long start) { return start + items[0]; }
    private boolean f_even(int n) { return n % 2 == 0; }
    double f_half(int n) { return n / 2.0; }
    Double f_boxed(Double n) { return n / 2; }
    char f_initial(String text) { return text.charAt(0); }
    byte f_low(int n) { return (byte) n; }
    protected synchronized void f_tell(int n) { System.out.println(n); }
    @SuppressWarnings("unchecked")
    public static <T extends Comparable<T>> List<T> f_sorted(List<T> items) { return new ArrayList<>(items); }
    static <T> T f_first(Map<String, T> items, T fallback) { return items.getOrDefault("", fallback); }
    int[] f_copy(int[] items) throws Exception { return items.clone(); }
    int[][] f_grid(int n) { return new int[n][n]; }
    String f_join(String glue, String... parts) { return String.join(glue, parts); }
    interface Named { default String f_name() { return toString(); } }
}
