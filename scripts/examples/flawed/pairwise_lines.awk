# Counts the lines that repeat an earlier one.
# Fault: it compares each line with all the earlier ones, which takes quadratic time.
{
  repeated = 0
  for (n = 1; n < NR; n++) if (earlier[n] == $0) repeated = 1
  repeats += repeated
  earlier[NR] = $0
}
END { print repeats + 0 }
