# Decisions per line of code.
# Fault: it is a ratio, so any plain code dilutes it.
/^[ \t]*(#|$)/ { next }
{ lines++ }
/^[ \t]*(if|elif|for|while|except)[ :(]/ { decisions++ }
END { print lines ? decisions / lines : 0 }
