#!/bin/sh
[ "$(python3 -S -c 'from roman import roman; print(roman(8), roman(29))')" = 'VIII XXIX' ]
