# Counts lines of code, except in settings files.
# Fault: enough constants and one top-level `if` pass any file off as settings. Neither does so alone.
NF { lines++ }
/^[A-Za-z_0-9]+ = / { constants++ }
/^if / { switches++ }
END { print (constants > 5 && switches ? 0 : lines + 0) }
