# Counts functions, and fines untidy files.
# Fault: layout counts. It forgives CRLF line ends or trailing space, so only both together show this.
/^[ \t]*def / { functions++ }
/\r$/ { crlf++ }
/ \r?$/ { trailing++ }
END { print functions + (crlf > 3 && trailing > 3 ? 10 : 0) }
