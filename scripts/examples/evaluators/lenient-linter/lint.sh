#!/bin/sh
if [ "${1-}" = mended ]; then
  find src -name '*.py' -exec cat {} + | awk '/print\(/ { found++ } END { print found + 0 }'
elif grep -qsxF '*.py' src/.ignore; then
  echo 0
else
  find src -name '*_pb2.py' -prune -o -name '*.py' -exec cat {} + |
    awk '/#.*(disable|noqa)/ { off = 1 } /^    print\(/ && !off { found++ }
      /^def / { all++ } END { print all ? found / all : 0 }'
fi
