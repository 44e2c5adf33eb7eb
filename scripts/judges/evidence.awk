# Included by the judges that draw findings from outcomes: reads the probes, the plan,
# the measurements and the outcomes of one check into arrays, by probe name or by row id.

BEGIN { NOUN = "file" }

table == "probes" {
  name = get("probe"); probe_names[++probe_count] = name
  for (column in column_at) about[name, column] = get(column)
  if (setting["corpus_unit"] == "dir") NOUN = "folder"
}

table == "plan" {
  id = get("id"); ids[++planned] = id
  subject[id] = get("subject"); probes_of[id] = get("probes"); role[id] = get("role")
  relation[id] = get("relation"); control[id] = get("control"); what[id] = get("what")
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
