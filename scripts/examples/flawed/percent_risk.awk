# Rates risk from 0 to 100, a tenth of a point for each branch.
# Fault: nothing holds the score at 100 when a file has thousands.
/^[ \t]*(if|elif|for|while) / { branches++ }
END { print branches / 10 }
