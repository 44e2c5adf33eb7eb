# The deepest nesting of blocks.
# Fault: it takes four columns of indentation for one level.
/^[ \t]*(if|for|while|try|def|with)[ :(]/ {
  match($0, /^[ \t]*/)
  if (RLENGTH > deepest) deepest = RLENGTH
}
END { print deepest / 4 }
