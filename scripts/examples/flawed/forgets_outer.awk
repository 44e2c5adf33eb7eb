# The most branches in one function.
# Fault: it keeps no stack, so what follows a nested class is counted for nobody.
/^def / { branches = 0; inside = 1 }
/^ +class / { inside = 0 }
inside && /^ +(if|elif|for|while) / && ++branches > most { most = branches }
END { print most + 0 }
