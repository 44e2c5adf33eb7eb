# Rates complexity from 0 to 10, a point for each line of code.
# Fault: nearly every real file is at 10, where nothing moves the score.
NF { lines++ }
END { print (lines > 10 ? 10 : lines + 0) }
