# Loaded before every judge: reads a stream of tables (see helpers/base/tables.py), and prints findings.
# A judge's rules test `table`, and read the current row with get("column").
# Text stays escaped on its way through; an empty field reads as "".
# Pass no unset array element to a function without `+ 0` or `""`: that crashes gawk 5.2.1.

# A finding's columns are those of references/reports.md. Of them, a judge may set in `also`:
#   remedy      the way out, in one sentence; without it, reports quote the rule's
#   cause       a key: findings that share it, in any check, are one entry of the summary
#   incomplete  1 if a budget or a limit kept the probe from its planned evidence
#   applies     0 on the SKIP of a probe that has nothing to act on, which strict_mode lets be
#   empty       1 on a WARN that holds no usable result, so that it alone cannot make a run pass

BEGIN {
  FS = OFS = "\t"
  FINDING_COLUMNS = "probe verdict rule tested failed subject observed expected low high p waived message " \
    "remedy cause incomplete applies empty"
  MORE_TIME = "raise time_budget, or choose fewer checks with --only; if the metric timed out, raise metric_timeout"
}

/^#/ { table = substr($0, 2); at_header = 1; next }

at_header {
  split("", column_at)
  for (field = 1; field <= NF; field++) column_at[$field] = field
  at_header = 0
  next
}

table == "settings" { setting[get("key")] = get("value"); next }

function get(name) {
  if (!(name in column_at)) give_up("the table " table " has no column " name)
  return $column_at[name] == "-" ? "" : $column_at[name] ""
}

function field_of(value) { return value "" == "" ? "-" : value }

# END rules run even after this, but the exit code stands, and so what they print is never used.
function give_up(why) {
  print "judge: " why | "cat 1>&2"
  exit 2
}

# Print a finding. Its other columns are taken from the array `also`, which is then emptied.
function finding(probe, verdict, rule, message,    names, count, i, line) {
  count = split(FINDING_COLUMNS, names, " ")
  if (!findings_begun++) {
    line = FINDING_COLUMNS
    gsub(/ /, "\t", line)
    print "#findings\n" line
  }
  if (verdict == "WARN" && also["incomplete"] == 1 && also["remedy"] == "") also["remedy"] = MORE_TIME
  also["probe"] = probe; also["verdict"] = verdict; also["rule"] = rule; also["message"] = message
  line = probe
  for (i = 2; i <= count; i++) line = line "\t" field_of(also[names[i]] "")
  print line
  split("", also)
}

# "1 file", "2 files"
function counted(count, noun) { return (count + 0) " " noun (count == 1 ? "" : "s") }
