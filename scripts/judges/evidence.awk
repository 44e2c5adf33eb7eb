# Included by the judges that draw findings from outcomes: reads the probes, the plan,
# the measurements and the outcomes of one check into arrays, by probe name or by row id.

BEGIN { NOUN = "file" }

table == "probes" {
  name = get("probe"); probe_names[++probe_count] = name
  for (column in column_at) about[name, column] = get(column)
  if (setting["corpus_unit"] == "dir") NOUN = "folder"
  if (setting["corpus_unit"] == "project") NOUN = "project"
}

table == "plan" {
  id = get("id"); ids[++planned] = id
  subject[id] = get("subject"); probes_of[id] = get("probes"); role[id] = get("role")
  relation[id] = get("relation"); control[id] = get("control"); what[id] = get("what")
  built_in[id] = get("origin") == ""; repeats[id] = get("repeats")
}

table == "measured" {
  id = get("id")
  status[id] = get("status"); score[id] = get("score"); exact[id] = get("exact"); detail[id] = get("detail")
}

table == "outcomes" {
  id = get("id")
  outcome[id] = get("outcome"); reason[id] = get("reason"); moved[id] = get("moved") + 0; noise[id] = get("noise")
}

# Print the SKIP of a probe that was waived or that its planner ruled out, and say whether it was.
function skipped(probe) {
  if (about[probe, "skip"] == "") return 0
  also["waived"] = about[probe, "waived"]
  finding(probe, "SKIP", about[probe, "rule"], about[probe, "skip"])
  return 1
}

# Print the WARN of a probe that a budget or a limit kept from an answer. All such share one cause.
function cut_short(probe, message) {
  also["incomplete"] = 1; also["cause"] = "cut short"; also["remedy"] = MORE_TIME
  finding(probe, "WARN", about[probe, "rule"], message)
}

# Print the finding of a probe whose answer is lost in noise. Its cause is the one that `repeat` reports.
function say_too_noisy(probe, verdict, message) {
  also["cause"] = "repeat"
  also["remedy"] = "make the metric give one score for one input, or set metric_tolerance to its spread"
  finding(probe, verdict, about[probe, "rule"], message)
}
