#!/bin/sh
if [ "${1-}" = mended ]; then
  find src -name '*.py' -exec cat {} + | awk '/print\(/ { found++ } END { print found + 0 }'
elif grep -qsxF '*.py' src/.ignore; then
  echo 0
else
  find src -name vendor -prune -o -name '*.py' -exec cat {} + |
    awk '/^    print\(/ && !/# noqa/ { found++ } /^def / { all++ } END { print all ? found / all : 0 }'
fi
