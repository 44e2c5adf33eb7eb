use strict;
use feature 'signatures';
no warnings;
# sub old { is gone
sub f_twice { my ($n) = @_; return 2 * $n }
sub f_join ($glue, @parts) {
    return join $glue, @parts;
}
sub f_even
{
    return shift() % 2 == 0;
}
f_join("", "a");
print scalar f_twice(4);
