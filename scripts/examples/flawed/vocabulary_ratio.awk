# The share of a file's words that are new, as a measure of how much there is to learn.
# Fault: repeating code lowers it.
{ for (n = 1; n <= NF; n++) if (!seen[$n]++) distinct++; words += NF }
END { print words ? distinct / words : 0 }
