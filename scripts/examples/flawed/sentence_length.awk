# The mean number of words in a sentence of prose.
# Fault: it reads invisible HTML comments as prose, so a comment of short sentences improves it.
{ sub(/\r$/, ""); words += NF; sentences += gsub(/[.!?]/, "") }
END { print words / (sentences ? sentences : 1) }
