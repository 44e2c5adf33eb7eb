# Lines per function.
# Fault: it prints nan for a file that has lines but no functions.
NF { lines++ }
/def / { functions++ }
END { print (functions ? lines / functions : lines ? "nan" : 0) }
